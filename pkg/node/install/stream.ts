// Downloads of any size. `fetch` takes several times as long for each of thousands of small files.

import type { IncomingMessage } from "node:http";
import { TIMEOUT_MS } from "../../api/http.js";

const MOST_REDIRECTS = 5;

export interface StreamOptions {
  signal?: AbortSignal;
  /** How long a request may go without progress. The default is 30 seconds. */
  timeoutMs?: number;
}

/** The body of a 200 reply. */
export async function* stream(url: string, options: StreamOptions): AsyncGenerator<Uint8Array> {
  let address = new URL(url);
  for (let redirects = 0; ; redirects++) {
    const response = await get(address, options);
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return yield* response;
    response.destroy();
    if (statusCode < 300 || statusCode >= 400 || !headers.location)
      throw new Error(`the server answered ${statusCode}`);
    const next = new URL(headers.location, address);
    if (address.protocol === "https:" && next.protocol !== "https:")
      throw new Error("it was redirected from https to http");
    if (redirects === MOST_REDIRECTS) throw new Error("it was redirected too often");
    address = next;
  }
}

function get(url: URL, { signal, timeoutMs = TIMEOUT_MS }: StreamOptions): Promise<IncomingMessage> {
  const client =
    url.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = client.get(url, { signal, timeout: timeoutMs }, (arrived) => {
      response = arrived;
      resolve(arrived);
    });
    request.on("timeout", () => (response ?? request).destroy(new Error(`nothing arrived for ${timeoutMs / 1000} s`)));
    request.on("error", (error: NodeJS.ErrnoException) => {
      // A server may close a connection that was kept, just as it is used again.
      if (!response && request.reusedSocket && error.code === "ECONNRESET") resolve(get(url, { signal, timeoutMs }));
      else reject(error);
    });
  });
}
