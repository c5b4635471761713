import type { InputFile } from "../state/inputs.ts";

export const isChanged = (file: InputFile) => file.original !== undefined;

/** A file of a folder with a new text. It remembers how it was opened, until it is like that again. */
export function withText({ path, text: before = "", original = before }: InputFile, text: string): InputFile {
  return text === original ? { path, text } : { path, text, original };
}
