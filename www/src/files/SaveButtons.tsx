import { Copy, Download } from "lucide-preact";
import { notice } from "../state/notice.ts";
import { Button } from "../ui/Button.tsx";
import { download } from "./download.ts";

export function SaveButtons({ name, text }: { name: string; text: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      notice.value = { message: `Copied ${name}.` };
    } catch {
      notice.value = { message: "The browser does not allow copying here. Download the file instead.", isError: true };
    }
  }

  return (
    <>
      <Button icon={Copy} label={`Copy ${name}`} isCompact onClick={copy} />
      <Button icon={Download} label={`Download ${name}`} isCompact onClick={() => download(name, text)} />
    </>
  );
}
