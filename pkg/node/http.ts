import { mostBytes } from "../boundary.js";
import { readStream } from "./files.js";

export interface HttpOptions {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
}

export const isUrl = (source: string) => /^https?:\/\//.test(source);

/** The body of a 2xx reply. Any other outcome is an error that names the address. */
export async function download(url: string, { timeoutMs = 30_000 }: HttpOptions = {}): Promise<Uint8Array> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { signal });
    const problem = response.ok ? undefined : `the server answered ${response.status}`;
    const isDowngraded = url.startsWith("https:") && !response.url.startsWith("https:");
    if (problem || isDowngraded) {
      await response.body?.cancel();
      throw new Error(problem ?? "it was redirected from https to http");
    }
    const body = response.body ? await readStream(response.body) : new Uint8Array();
    if (body.length >= mostBytes())
      throw new Error(`the reply is larger than the limit of ${(mostBytes() - 1) / 2 ** 20} MiB`);
    return body;
  } catch (error) {
    const { message, cause } = error as Error;
    const why = signal.aborted
      ? `there was no full reply within ${timeoutMs / 1000} s`
      : ((cause as Error)?.message ?? message);
    throw new Error(`${url}: ${why}`, { cause: error });
  }
}
