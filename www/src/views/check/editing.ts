// The ways in which the files of the view change.

import { withText } from "../../files/changes.ts";
import { hasContent, isAt } from "../../files/paths.ts";
import type { Files, InputFile, Move } from "../../state/inputs.ts";
import { reportFailure } from "../../state/notice.ts";
import { edit, focusRequests, inputOf, overwrite, workIn } from "../../state/store.ts";

/** The name of each opened text that was replaced, for when an undo or a paste brings it back. */
const formerPaths = new WeakMap<object, Map<string, string>>();

export function nameLoneFile(path: string): void {
  edit("check", { files: [{ ...inputOf("check").files[0], path }], isNamed: path !== "" });
}

/** What the user has chosen stays. The name of an opened file would misjudge another that is pasted over it. */
export function changeLoneText(text: string, isFresh: boolean, message?: string): void {
  const { input, lineage } = workIn("check");
  const former = formerPaths.get(lineage) ?? new Map<string, string>();
  formerPaths.set(lineage, former);
  let { path, text: before = "" } = input.files[0];
  if (!input.isNamed) {
    if (isFresh && path) former.set(before, path);
    path = former.get(text) ?? (isFresh ? "" : path);
  }
  if (isFresh) overwrite("check", { files: [{ path, text }] }, message);
  else edit("check", { files: [{ path, text }] });
}

export function changeInFolder(path: string, text: string, isFresh: boolean): void {
  const before = inputOf("check").files;
  const files = before.map((file) => (file.path === path ? withText(file, text) : file)) as Files;
  // The text that a file was opened with is kept anyway, but edits that are pasted over are not.
  const losesEdits = isFresh && before.some((file) => file.path === path && file.original !== undefined);
  (losesEdits ? overwrite : edit)("check", { files });
}

export function revert({ path, original }: InputFile): void {
  const files = inputOf("check").files.map((file) => (file.path === path ? withText(file, original ?? "") : file));
  overwrite("check", { files: files as Files }, `Reverted ${path}.`);
  focusRequests.value++;
}

export function remove({ path, original }: InputFile): void {
  const { files: before, moves = [] } = inputOf("check");
  const files = before.filter((file) => file.path !== path) as Files;
  const next = files.find(hasContent);
  if (!next) {
    reportFailure(new Error("This is the folder’s last file, so it stays."));
    return;
  }
  const onDisk: Move[] = original === null ? [] : [[path, null]];
  overwrite("check", { files, openPath: next.path, moves: [...moves, ...onDisk] }, `Removed ${path}.`);
  focusRequests.value++;
}

/** A file, or a folder with all in it. */
export function move(from: string, to: string): void {
  const { files, openPath, moves = [] } = inputOf("check");
  const moved = (path: string) => (isAt(path, from) ? to + path.slice(from.length) : path);
  const isOnDisk = files.some(({ path, original }) => isAt(path, from) && original !== null);
  const change = {
    files: files.map((file) => (isAt(file.path, from) ? { ...file, path: moved(file.path) } : file)) as Files,
    openPath: moved(openPath ?? ""),
    moves: isOnDisk ? [...moves, [from, to] satisfies Move] : moves,
  };
  overwrite("check", change, `Moved ${from} to ${to}.`);
  focusRequests.value++;
}

/** It lies beside the file in the editor, in the place of any that has its name. */
export function addToFolder(dropped: InputFile & { text: string }): void {
  const { files, openPath, moves = [] } = inputOf("check");
  const path = (openPath ?? "").replace(/[^/]*$/, "") + dropped.path;
  const old = files.find((file) => file.path === path);
  const others = files.filter((file) => file !== old);
  if (others.some((file) => isAt(file.path, path))) throw new Error(`${path} is a folder, so nothing was added.`);
  // A file that the page has no text of cannot be reverted to, so it counts as removed.
  const isRemoved = old && old.text === undefined;
  const file = old && !isRemoved ? withText(old, dropped.text) : { path, text: dropped.text, original: null };
  const change = {
    files: [file, ...others].sort(byPath) as Files,
    openPath: path,
    moves: isRemoved ? [...moves, [path, null] satisfies Move] : moves,
  };
  overwrite("check", change, `${old ? "Replaced" : "Added"} ${path}.`);
}

const byPath = (a: InputFile, b: InputFile) => (a.path < b.path ? -1 : 1);
