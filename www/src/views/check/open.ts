// The ways in which files get into the view.

import { ask } from "../../engine/client.ts";
import type { OnFiles } from "../../files/pick.ts";
import type { InputFile } from "../../state/inputs.ts";
import { replace } from "../../state/store.ts";
import { count } from "../../ui/words.ts";

export const openFiles: OnFiles = async (picked) => {
  const [first] = picked;
  if (picked.length === 1 && !first.path.includes("/")) {
    return openAlone(await ask("readFile", first), `Opened ${first.path}.`);
  }
  const [file, ...others] = await ask("readFolder", picked);
  if (!file) throw new Error("That folder has no files outside .git and node_modules.");
  const files: [InputFile, ...InputFile[]] = [file, ...others];
  // A folder that cannot be checked still opens, and the view says why.
  const { reports } = await ask("check", { files, openPath: file.path, kind: null, strict: false }).catch(() => ({
    reports: [],
  }));
  const { path } =
    reports.find(({ valid }) => !valid) ??
    reports.find(({ diagnostics }) => diagnostics.length > 0) ??
    reports[0] ??
    file;
  replace("check", { files, openPath: path, kind: null }, `Opened ${count(files.length, "file")}.`);
};

/** A paste that no field takes becomes the document. */
export function openPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain");
  const isInField = event.target instanceof Element && event.target.closest("input, .editor");
  if (text && !isInField) openAlone({ path: "", text }, "Opened what you pasted.");
}

function openAlone(file: InputFile, message: string): void {
  replace("check", { files: [file], openPath: null, kind: null }, message);
}
