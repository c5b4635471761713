// What all our requests share, on any platform's `fetch`.

import { mostBytes } from "./boundary.js";

export const TIMEOUT_MS = 30_000;

/** Stops the download, and throws, as soon as the body passes `limit`. */
export async function readBody(response: Response, limit = mostBytes() - 1): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = response.body?.getReader();
  let length = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    length += read.value.length;
    if (length > limit) {
      await reader?.cancel();
      const size = limit % 2 ** 20 === 0 ? `${limit / 2 ** 20} MiB` : `${limit} bytes`;
      throw new Error(`the reply is larger than the limit of ${size}`);
    }
    chunks.push(read.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** `fetch` says only that it failed, and keeps the reason in `cause`. */
export function explainFailure(error: unknown, timeout: AbortSignal, timeoutMs: number): string {
  const { message, cause } = error as Error;
  return timeout.aborted
    ? `there was no full reply within ${timeoutMs / 1000} s`
    : (cause as Error)?.message || message;
}
