import { notice } from "../state/notice.ts";

/** Some browsers start to read the address only after the click has returned. */
const KEPT_MS = 60_000;

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  if (name.startsWith(".")) {
    notice.value = {
      message: `A browser drops the dot that starts a name, so rename the download to ${name}.`,
      isKept: true,
    };
  }
}
