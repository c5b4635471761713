// Downloads of any size. `fetch` takes several times as long for each of thousands of small files.

import type { ClientRequest, IncomingMessage } from "node:http";
import { mostBytes } from "../../api/boundary.js";
import { TIMEOUT_MS } from "../../api/http.js";
import { maskedError } from "../../api/secrets.js";
import { causeOf } from "../files.js";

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

/** The same for a document, with an error that names the address. */
export async function wholeBody(url: string, options: StreamOptions): Promise<Uint8Array> {
  const chunks = [];
  let length = 0;
  try {
    for await (const chunk of stream(url, options)) {
      length += chunk.length;
      if (length >= mostBytes()) throw new Error("the reply is larger than the limit of 32 MiB");
      chunks.push(chunk);
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw maskedError(`${url}: ${causeOf(error)}`);
  }
  return Buffer.concat(chunks);
}

/** A listener for each of thousands of requests would cost more than this. */
const underWay = new WeakMap<AbortSignal, Set<ClientRequest>>();

function endWith(signal: AbortSignal, request: ClientRequest): void {
  const requests = underWay.get(signal) ?? new Set();
  if (!underWay.has(signal)) {
    signal.addEventListener("abort", () => {
      for (const one of requests) one.destroy();
    });
  }
  underWay.set(signal, requests.add(request));
  request.once("close", () => requests.delete(request));
}

function get(url: URL, { signal, timeoutMs = TIMEOUT_MS }: StreamOptions): Promise<IncomingMessage> {
  const client =
    url.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    let response: IncomingMessage | undefined;
    const request = client.get(url, { timeout: timeoutMs }, (arrived) => {
      response = arrived;
      resolve(arrived);
    });
    if (signal) endWith(signal, request);
    request.on("timeout", () => (response ?? request).destroy(new Error(`nothing arrived for ${timeoutMs / 1000} s`)));
    request.on("error", (error: NodeJS.ErrnoException) => {
      // A server may close a connection that was kept, just as it is used again.
      if (!response && request.reusedSocket && error.code === "ECONNRESET") resolve(get(url, { signal, timeoutMs }));
      else reject(error);
    });
  });
}
