import { requestBody } from "../api/http.js";
import { maskedError } from "../api/secrets.js";
import { causeOf } from "./files.js";
import { transport } from "./network/transport.js";

export interface HttpOptions {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export const isUrl = (source: string) => /^https?:\/\//i.test(source);

/** Without this, a URL would become a folder named "http:". */
export function refuseUrl(path: string): string {
  if (/^([a-z][a-z0-9+.-]+:\/\/|[^/@\s]+@[\w.-]+:)/i.test(path)) {
    throw maskedError(`${path} is a URL, and capsift writes only to this machine. Give a path, and upload the result.`);
  }
  return path;
}

/** The body of a 2xx reply. Any other outcome is an error that names the address. */
export async function download(url: string, { timeoutMs, signal }: HttpOptions = {}): Promise<Uint8Array> {
  try {
    return await requestBody({ url, transport, timeoutMs, signal });
  } catch (error) {
    signal?.throwIfAborted();
    const hint = Object(error).status === 401 ? ". Give your credentials in CAPSIFT_AUTH or in ~/.netrc." : "";
    throw maskedError(`${url}: ${causeOf(error)}${hint}`);
  }
}
