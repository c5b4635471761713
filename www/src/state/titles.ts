import { isChanged } from "../files/changes.ts";
import { isFile, topOf } from "../files/paths.ts";
import { count } from "../ui/words.ts";
import type { Files, Inputs, View } from "./inputs.ts";

const LONGEST = 90;

function start(text: string): string {
  const words = text
    .slice(0, 20 * LONGEST)
    .replace(/\s+/g, " ")
    .trim();
  return words.length > LONGEST ? `${words.slice(0, LONGEST)}…` : words || "Empty";
}

function folder(files: Files): string {
  const changed = files.filter(isChanged).length;
  return `${topOf(files) || "Files"} (${count(files.filter(isFile).length, "file")}${changed > 0 ? `, ${changed} changed` : ""})`;
}

const TITLES: { [V in View]: (input: Inputs[V]) => string } = {
  check: ({ files, openPath }) =>
    openPath === null ? [files[0].path, start(files[0].text ?? "")].filter(Boolean).join(": ") : folder(files),
  resolve: ({ requirements }) => start(requirements),
  merge: ({ from, ours, theirs, base, marked }) => start(from === "markers" ? marked : ours || theirs || base),
  sift: ({ reply }) => start(reply),
  tools: ({ tools }) => start(tools),
};

/** Enough of an input to know it again in a list. */
export function titleOf<V extends View>(view: V, input: Inputs[V]): string {
  return TITLES[view](input);
}

/** What tells it from other work of the same title. */
export function detailOf<V extends View>(view: V, input: Inputs[V]): string | undefined {
  return view === "tools" ? start((input as Inputs["tools"]).call) : undefined;
}
