import type { InputFile } from "../state/inputs.ts";

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const isFile = ({ path }: InputFile) => !path.endsWith("/");
export const hasContent = ({ text, base64 }: InputFile) => text !== undefined || base64 !== undefined;

/** The folder that all of these lie in, with its slash, or nothing. */
export function topOf(files: { path: string }[]): string {
  const top = files[0]?.path.slice(0, files[0].path.indexOf("/") + 1) ?? "";
  return files.every(({ path }) => path.startsWith(top)) ? top : "";
}
