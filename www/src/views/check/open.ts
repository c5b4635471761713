// The ways in which files get into the view.

import { ask } from "../../engine/client.ts";
import { pack } from "../../engine/delta.ts";
import { hasContent, topOf } from "../../files/paths.ts";
import type { OnFiles } from "../../files/pick.ts";
import { formatOf, isNamedBySample } from "../../formats.ts";
import type { Files, InputFile } from "../../state/inputs.ts";
import { notice } from "../../state/notice.ts";
import { inputOf, open } from "../../state/store.ts";
import { gravest, rankOf } from "../../ui/tally.ts";
import { count } from "../../ui/words.ts";
import { addToFolder, changeLoneText } from "./editing.ts";

/** These were set for the last input, and would change the verdict on the next. */
const UNSET = { kind: null, strict: false, host: null };

export const openFiles: OnFiles = async (picked) => {
  const [first] = picked;
  if (picked.length === 1 && !first.path.includes("/")) {
    return openAlone(await ask("readFile", first), `Opened ${first.path}.`);
  }
  const files = (await ask("readFolder", picked)) as Files;
  const { reports } = await ask("check", { ...UNSET, files: pack(files), openPath: "" });
  const [worst] = reports.toSorted((a, b) => rankOf(gravest(a.diagnostics)) - rankOf(gravest(b.diagnostics)));
  const { path } = worst ?? files.find(hasContent) ?? files[0];
  open("check", { ...UNSET, files, openPath: path }, `Opened ${topOf(files) || count(picked.length, "file")}.`);
};

/** One file that is dropped on a folder joins it. */
export const dropFiles: OnFiles = async (picked) => {
  const [first] = picked;
  if (inputOf("check").openPath === null || picked.length > 1 || first.path.includes("/")) return openFiles(picked);
  addToFolder({ path: first.path, text: await ask("readText", first) });
};

/** A paste that no field takes becomes the document, but never in the place of a folder unasked. */
export function openPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain");
  if (!text || (event.target instanceof Element && event.target.closest("input, .editor, dialog"))) return;
  const run = () => openAlone({ path: "", text }, "Opened what you pasted.");
  if (inputOf("check").openPath === null) changeLoneText(text, true, "Opened what you pasted.");
  else {
    const message = "A folder is open, so nothing was pasted. To paste into a file, click in the editor.";
    notice.value = { message, action: { label: "Check it alone", run } };
  }
}

export function openTemplate(kind: string): void {
  const format = formatOf(kind);
  // The sample's own name, or its folder's, would hold the text to itself.
  const path = format && !isNamedBySample(format.kind) ? format.path : "";
  if (format) openAlone({ path, text: format.text }, `Started a new file: ${format.title}.`, kind);
}

function openAlone(file: InputFile, message: string, kind: string | null = null): void {
  open("check", { ...UNSET, kind, files: [file], openPath: null }, message);
}
