import { explainFailure, readBody, TIMEOUT_MS } from "../api/http.js";
import { maskedError } from "../api/secrets.js";

export interface HttpOptions {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
}

export const isUrl = (source: string) => /^https?:\/\//.test(source);

/** Without this, a URL would become a folder named "http:". */
export function refuseUrl(path: string): string {
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(path)) {
    throw maskedError(`${path} is a URL, and capsift writes only to this machine. Give a path, and upload the result.`);
  }
  return path;
}

/** The body of a 2xx reply. Any other outcome is an error that names the address. */
export async function download(url: string, { timeoutMs = TIMEOUT_MS }: HttpOptions = {}): Promise<Uint8Array> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    // `fetch` refuses an address that has a user.
    const address = new URL(url);
    const user = [address.username, address.password].map(decodeURIComponent).join(":");
    const headers = user === ":" ? undefined : { authorization: `Basic ${Buffer.from(user).toString("base64")}` };
    const response = await fetch(Object.assign(address, { username: "", password: "" }), { signal, headers });
    const problem = response.ok ? undefined : `the server answered ${response.status}`;
    const isDowngraded = url.startsWith("https:") && !response.url.startsWith("https:");
    if (problem || isDowngraded) {
      await response.body?.cancel();
      throw new Error(problem ?? "it was redirected from https to http");
    }
    return await readBody(response);
  } catch (error) {
    throw maskedError(`${url}: ${explainFailure(error, signal, timeoutMs)}`);
  }
}
