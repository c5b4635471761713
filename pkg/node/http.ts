import { explainFailure, readBody, TIMEOUT_MS } from "../api/http.js";

export interface HttpOptions {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
}

export const isUrl = (source: string) => /^https?:\/\//.test(source);

/** The body of a 2xx reply. Any other outcome is an error that names the address. */
export async function download(url: string, { timeoutMs = TIMEOUT_MS }: HttpOptions = {}): Promise<Uint8Array> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { signal });
    const problem = response.ok ? undefined : `the server answered ${response.status}`;
    const isDowngraded = url.startsWith("https:") && !response.url.startsWith("https:");
    if (problem || isDowngraded) {
      await response.body?.cancel();
      throw new Error(problem ?? "it was redirected from https to http");
    }
    return await readBody(response);
  } catch (error) {
    throw new Error(`${url}: ${explainFailure(error, signal, timeoutMs)}`, { cause: error });
  }
}
