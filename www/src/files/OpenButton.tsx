import { FileUp, FolderOpen } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button } from "../ui/Button.tsx";
import { type OnFiles, pickFiles } from "./pick.ts";

interface Props {
  label: string;
  onFiles: OnFiles;
  isFolder?: boolean;
  isMultiple?: boolean;
  isCompact?: boolean;
}

export function OpenButton({ label, onFiles, isFolder, isMultiple, isCompact }: Props) {
  const input = useRef<HTMLInputElement>(null);

  async function open(event: Event) {
    await pickFiles(event, onFiles);
    // Otherwise choosing the same file again would be no change.
    if (input.current) input.current.value = "";
  }

  return (
    <>
      <Button
        icon={isFolder ? FolderOpen : FileUp}
        label={label}
        isCompact={isCompact}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        hidden
        aria-label={label}
        multiple={isMultiple}
        onChange={open}
        {...(isFolder && { webkitdirectory: true })}
      />
    </>
  );
}
