import type { InputFile } from "../state/inputs.ts";

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const isFile = ({ path }: InputFile) => !path.endsWith("/");
export const hasContent = ({ text, base64 }: InputFile) => text !== undefined || base64 !== undefined;

/** The folder that all of these lie in, with its slash, or nothing. */
export function topOf(files: { path: string }[]): string {
  const top = files[0]?.path.slice(0, files[0].path.indexOf("/") + 1) ?? "";
  return files.every(({ path }) => path.startsWith(top)) ? top : "";
}

/** Whether a path is that file or folder, or lies in it. */
export const isAt = (path: string, place: string) => `${path}/`.startsWith(`${place.replace(/\/\.?$/, "")}/`);

/** The first names in a folder, in words. Undefined if the path is no folder. */
export function contentsOf(files: InputFile[], path: string): string | undefined {
  const MOST_NAMED = 10;
  const start = path.replace(/\/\.?$/, "").length + 1;
  const inside = files.filter((file) => file.path !== path && isAt(file.path, path));
  const names = [...new Set(inside.map((file) => file.path.slice(start).split("/")[0]))].filter(Boolean);
  if (names.length === 0) return path.endsWith("/") ? "files that were not read" : undefined;
  return names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? " and more" : "");
}

/** Why a new file or folder cannot lie at this path, from the top of a folder that has the `taken` ones. */
export function faultOf(path: string, taken: string[]): string | undefined {
  if (path.split("/").some((name) => ["", ".", ".."].includes(name))) {
    return "Give a path inside the folder, such as skills/notes/SKILL.md.";
  }
  const clash = taken.find((other) => isAt(other, path) || path.startsWith(`${other}/`));
  return clash && `${clash} is already there.`;
}
