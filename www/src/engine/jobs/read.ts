import { mostBytes } from "@pkg/api/boundary.ts";
import { validate } from "@pkg/api/index.ts";
import { checkPaths } from "@pkg/node/check.ts";
import { loadRegistry } from "@pkg/node/registry.ts";
import { base64 } from "@scure/base";
import { topOf } from "../../files/paths.ts";
import type { InputFile } from "../../state/inputs.ts";
import { narrow, placeOf } from "../disk/files.ts";
import { type Content, onDisk } from "../disk/memory.ts";

/** Only a worker has it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const MIB = 2 ** 20;
/** Of what a job reads in one folder. */
const MOST_BYTES = 64 * MIB;
const MOST_FILES = 20_000;
/** Other files are taken too while there is room, since an edit can make a check want them. */
const SPARE = { files: 2000, bytes: 8 * MIB, bytesEach: MIB / 4 };
const NEVER_SPARE = /(^|\/)(\.git|node_modules|\.venv)\//;
const DOCUMENT = /\.(json|md|ya?ml)$/i;
/** Enough of a picture or a model for the engine to see that it is no text. */
const HEAD_BYTES = 512;
/** A file this small is read at once, since each read costs more than its bytes do. */
const SMALL_BYTES = 32 * 1024;

export interface PickedFile {
  path: string;
  blob: Blob;
}

export function readFile(file: PickedFile): InputFile {
  return toInput(file.path, bytesOf(file.blob));
}

/** The whole text of a file, or else an error in the engine's words. */
export function readText(file: PickedFile): string {
  const { text } = readFile(file);
  if (text !== undefined) return text;
  const [cause] = validate(bytesOf(file.blob)).diagnostics;
  throw new Error(`Cannot open ${file.path}. ${cause?.message}. ${cause?.help ?? ""}`);
}

export const readFolder = (picked: PickedFile[]) => readFor(picked, () => checkPaths(["."]), SPARE.files);
export const readRegistry = (picked: PickedFile[]) => readFor(picked, () => loadRegistry("."), 0);

/** Runs the job on the files where they lie, and keeps what it reads. So an ignored folder may have any size. */
function readFor(picked: PickedFile[], job: () => Promise<unknown>, spares: number): Promise<InputFile[]> {
  const kept = new Map<string, InputFile>();
  let size = 0;
  let failure: Error | undefined;

  function take({ path, blob }: PickedFile): Uint8Array {
    if (size > MOST_BYTES || kept.size > MOST_FILES) return new Uint8Array();
    try {
      const head = DOCUMENT.test(path) || blob.size <= SMALL_BYTES ? undefined : bytesOf(blob.slice(0, HEAD_BYTES));
      const bytes = head?.includes(0) && decode(head, true) === undefined ? head : bytesOf(blob);
      if (!kept.has(path)) size += bytes.length;
      kept.set(path, toInput(path, bytes));
      return bytes;
    } catch (error) {
      failure ??= new Error(`Cannot read ${path}, so nothing was opened. ${(error as Error).message}`);
      throw error;
    }
  }

  const entries = picked.map((file): [string, Content] => [file.path, () => take(file)]);
  return onDisk(topOf(picked), entries, async (trace) => {
    // A folder on which the job fails still opens, and the view says why.
    await job().catch(() => {});
    if (failure) throw failure;
    if (size > MOST_BYTES || kept.size > MOST_FILES) {
      throw new Error(
        `This folder has more than ${MOST_BYTES / MIB} MiB or ${MOST_FILES.toLocaleString("en")} files to read, which is too large for the page. Open a part of it, or use the command line.`,
      );
    }
    const depth = ({ path }: PickedFile) => path.split("/").length;
    const others = picked
      .filter(
        (file) => !trace.read.has(placeOf(file)) && file.blob.size <= SPARE.bytesEach && !NEVER_SPARE.test(file.path),
      )
      .sort((a, b) => depth(a) - depth(b));
    const room = size + SPARE.bytes;
    for (const file of others.slice(0, spares)) {
      try {
        if (size < room) take(file);
      } catch {
        // Nothing needs it yet, and its name is still there.
      }
    }
    return narrow(picked, kept, trace);
  });
}

/** What is not UTF-8, or is too large to read to its end, stays bytes, for the engine to name the cause. */
function toInput(path: string, bytes: Uint8Array): InputFile {
  const text = bytes.length < mostBytes() ? decode(bytes) : undefined;
  return text === undefined ? { path, base64: base64.encode(bytes) } : { path, text };
}

function bytesOf(blob: Blob): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(0, mostBytes())));
}

function decode(bytes: Uint8Array, mayBeCut = false): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes, { stream: mayBeCut });
  } catch {
    return undefined;
  }
}
