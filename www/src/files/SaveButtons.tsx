import { Copy, Download } from "lucide-preact";
import { notice } from "../state/notice.ts";
import { Button } from "../ui/Button.tsx";

export function SaveButtons({ name, text }: { name: string; text: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      notice.value = { message: `Copied ${name}.` };
    } catch {
      notice.value = { message: "The browser does not allow copying here. Download the file instead.", isError: true };
    }
  }

  function download() {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <Button icon={Copy} label={`Copy ${name}`} isCompact onClick={copy} />
      <Button icon={Download} label={`Download ${name}`} isCompact onClick={download} />
    </>
  );
}
