import { base64 } from "@scure/base";
import { validate } from "capsift/slim";
import type { InputFile } from "../../state/inputs.ts";

/** Of a folder's other files, such as a model's weights, only the name is needed. */
const DOCUMENT = /\.(json|md|ya?ml)$/i;
const NEVER_ENTERED = /(^|\/)(\.git|node_modules)\//;
/** One byte past the engine's limit, which is enough for it to say so. */
const MOST_BYTES = 32 * 2 ** 20 + 1;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export interface PickedFile {
  path: string;
  blob: Blob;
}

/** What is not UTF-8, or is too large to read to its end, stays bytes, for the engine to name the cause. */
export async function readFile({ path, blob }: PickedFile): Promise<InputFile> {
  const bytes = await bytesOf(blob);
  const text = bytes.length < MOST_BYTES ? decode(bytes) : undefined;
  return text === undefined ? { path, base64: base64.encode(bytes) } : { path, text };
}

export async function readFolder(picked: PickedFile[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const file of picked.filter(({ path }) => !NEVER_ENTERED.test(path))) {
    files.push(DOCUMENT.test(file.path) ? await readFile(file) : { path: file.path });
  }
  return files.sort((a, b) => a.path.localeCompare(b.path));
}

/** The whole text of a file, or else an error in the engine's words. */
export async function readText(file: PickedFile): Promise<string> {
  const { text } = await readFile(file);
  if (text !== undefined) return text;
  const [cause] = validate(await bytesOf(file.blob)).diagnostics;
  throw new Error(`Cannot open ${file.path}. ${cause?.message}. ${cause?.help ?? ""}`);
}

function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Response(blob.slice(0, MOST_BYTES)).bytes();
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}
