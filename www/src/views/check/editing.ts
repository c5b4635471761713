// The ways in which the files of the view change.

import { withText } from "../../files/changes.ts";
import type { Files, InputFile } from "../../state/inputs.ts";
import { edit, focusRequests, inputOf, overwrite, workIn } from "../../state/store.ts";

interface Lone {
  /** A name that was typed is meant for whatever is pasted next. */
  typedPath?: string;
  /** The name and the kind of each text that was replaced, for when an undo or a paste brings it back. */
  former: Map<string, { path: string; kind: string | null }>;
}

const lones = new WeakMap<object, Lone>();

function lone(): Lone {
  const { lineage } = workIn("check");
  const found = lones.get(lineage) ?? { former: new Map() };
  lones.set(lineage, found);
  return found;
}

export function nameLoneFile(path: string): void {
  lone().typedPath = path;
  edit("check", { files: [{ ...inputOf("check").files[0], path }] });
}

/** The name and the kind of one document would misjudge another that is pasted over it. */
export function changeLoneText(text: string, isFresh: boolean): void {
  const { files, kind } = inputOf("check");
  const { path, text: before = "" } = files[0];
  const { former, typedPath } = lone();
  if (isFresh) former.set(before, { path, kind });
  const own = former.get(text) ?? (isFresh ? { path: path === typedPath ? path : "", kind: null } : { path, kind });
  former.delete(text);
  (isFresh ? overwrite : edit)("check", { files: [{ path: own.path, text }], kind: own.kind });
}

export function changeInFolder(path: string, text: string, isFresh: boolean): void {
  const before = inputOf("check").files;
  const files = before.map((file) => (file.path === path ? withText(file, text) : file)) as Files;
  // The text that a file was opened with is kept anyway, but edits that are pasted over are not.
  const losesEdits = isFresh && before.some((file) => file.path === path && file.original !== undefined);
  (losesEdits ? overwrite : edit)("check", { files });
}

export function revert({ path, original }: InputFile): void {
  const files = inputOf("check").files.flatMap((file) => {
    if (file.path !== path) return [file];
    return typeof original === "string" ? [withText(file, original)] : [];
  }) as Files;
  if (files.length === 0) return;
  if (original === null) overwrite("check", { files, openPath: files[0].path }, `Removed ${path}.`);
  else overwrite("check", { files }, `Reverted ${path}.`);
  focusRequests.value++;
}
