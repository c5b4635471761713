// The HTTP client: redirects, retries and limits, over a transport that makes one exchange.

import { mostBytes } from "./boundary.js";

const MOST_REDIRECTS = 5;
const FIRST_WAIT_MS = 500;
const MOST_ERROR_BYTES = 64 * 1024;
/** The codes with which Node and undici say that a connection ended early. */
const CUTS = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];

export interface Limits {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
  /** The largest reply, once it is decompressed. The default is 32 MiB. */
  maxBytes?: number;
  /** How often to try again after a 429, a 5xx or a cut connection. The default is 3. */
  maxRetries?: number;
  /** If the server asks for a longer wait than this, the call fails at once. The default is a minute. */
  maxWaitMs?: number;
}

export interface Outgoing extends Limits {
  url: string | URL;
  transport: Transport;
  /** Goes to the origin of `url` and to no other, as does a user and password in `url`. */
  authorization?: string;
  /** Makes the request a POST. */
  body?: { type: string; text: string };
  /** For a reply of any size: `timeoutMs` starts again whenever this many bytes have arrived. */
  progressBytes?: number;
  signal?: AbortSignal;
  /** Sees the headers of the reply that ends each attempt. */
  onReply?: (reply: Reply) => void;
}

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** Decompressed. */
  chunks: AsyncIterable<Uint8Array>;
}

/** Makes one exchange, and follows no redirect. */
export type Transport = (
  url: URL,
  request: { method: "GET" | "POST"; headers: Record<string, string>; body?: string },
  onStop: OnStop,
) => Promise<Reply>;

/** Takes the function that ends an exchange early. An AbortSignal for each would slow an install by a tenth. */
type OnStop = (end: (reason: unknown) => void) => void;

/** A reply whose status is not 2xx. */
export class StatusError extends Error {
  constructor(
    readonly status: number,
    /** The members of its body, if that is JSON. */
    readonly fields: Record<string, unknown>,
    /** In seconds. */
    readonly retryAfter: number | undefined,
  ) {
    super(`the server answered ${status}`);
  }
}

/**
 * Hands the body of a 2xx reply to `read`, which must start afresh at each call, since a cut is tried again. Errors
 * give only the cause, so that the caller can name and mask the address.
 */
export async function request<T>(outgoing: Outgoing, read: (chunks: Reply["chunks"]) => Promise<T>): Promise<T> {
  const { maxRetries = 3, maxWaitMs = 60_000, signal, body } = outgoing;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt(outgoing, read);
    } catch (error) {
      signal?.throwIfAborted();
      const { status = 0, retryAfter } = error instanceof StatusError ? error : {};
      const { code = "", cause } = error as Error & { code?: string; cause?: { code?: string } };
      const isCut = CUTS.includes(code) || (error instanceof TypeError && CUTS.includes(cause?.code ?? ""));
      // Only a 429 and a 503 say that the server did nothing, so only they let a POST be sent twice.
      const mayRepeat = status === 429 || status === 503 || (!body && (status >= 500 || isCut));
      const waitMs = retryAfter === undefined ? Math.min(FIRST_WAIT_MS * 2 ** retries, maxWaitMs) : retryAfter * 1000;
      if (mayRepeat && retries < maxRetries && waitMs <= maxWaitMs) await wait(waitMs, signal);
      else throw isCut ? new Error("the connection was cut", { cause: error }) : error;
    }
  }
}

/** The whole body of a 2xx reply. */
export function requestBody(outgoing: Outgoing): Promise<Uint8Array> {
  return request(outgoing, (chunks) => readBody(chunks, outgoing.maxBytes));
}

async function attempt<T>(outgoing: Outgoing, read: (chunks: Reply["chunks"]) => Promise<T>): Promise<T> {
  const { timeoutMs = 30_000, progressBytes = Number.POSITIVE_INFINITY } = outgoing;
  let stopped: { reason: unknown } | undefined;
  let endExchange: Parameters<OnStop>[0] | undefined;
  const onStop: OnStop = (end) => {
    if (stopped) throw stopped.reason;
    endExchange = end;
  };
  const stop = (reason: unknown) => {
    stopped ??= { reason };
    endExchange?.(stopped.reason);
    return stopped.reason;
  };
  const unlisten = onAbort(outgoing.signal, stop);
  const fault = outgoing.progressBytes ? "next to nothing arrived for" : "there was no full reply within";
  const startTimer = () => setTimeout(() => stop(new Error(`${fault} ${timeoutMs / 1000} s`)), timeoutMs);
  let timer = startTimer();
  async function* watched(chunks: Reply["chunks"]) {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes >= progressBytes) {
        clearTimeout(timer);
        [timer, bytes] = [startTimer(), 0];
      }
      yield chunk;
    }
  }
  try {
    const reply = await follow(outgoing, onStop);
    outgoing.onReply?.(reply);
    if (reply.status >= 200 && reply.status < 300) return await read(watched(reply.chunks));
    const fields = await fieldsOf(reply);
    throw new StatusError(reply.status, fields, secondsToWait(reply, fields));
  } catch (error) {
    throw stop(error);
  } finally {
    unlisten();
    clearTimeout(timer);
  }
}

/** Runtimes differ in which headers they take along to another origin, so none is left to follow a redirect. */
async function follow(outgoing: Outgoing, onStop: OnStop): Promise<Reply> {
  let url = new URL(outgoing.url);
  let { body, authorization = basicOf(url) } = outgoing;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (url.username || url.password) Object.assign(url, { username: "", password: "" });
    const headers = { ...(authorization && { authorization }), ...(body && { "content-type": body.type }) };
    const reply = await outgoing.transport(url, { method: body ? "POST" : "GET", headers, body: body?.text }, onStop);
    const location = [301, 302, 303, 307, 308].includes(reply.status) && reply.header("location");
    if (!location) return reply;
    // Reading the body frees the connection.
    await fieldsOf(reply);

    const next = new URL(location, url);
    if (![url.protocol, "https:"].includes(next.protocol))
      throw new Error(`it was redirected from ${url.protocol.slice(0, -1)} to ${next.protocol.slice(0, -1)}`);
    if (next.origin !== url.origin) {
      if (body) throw new Error(`it redirects to ${next.origin}. If you trust that broker, name it`);
      authorization = undefined;
    }
    if (reply.status === 303) body = undefined;
    url = next;
  }
  throw new Error("it was redirected too often");
}

/** The `authorization` for the user and password of an address, if it has them. */
export function basicOf({ username, password }: Pick<URL, "username" | "password">): string | undefined {
  if (!username && !password) return undefined;
  const toByte = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  return `Basic ${btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, toByte))}`;
}

async function readBody(chunks: Reply["chunks"], limit = mostBytes() - 1): Promise<Uint8Array> {
  const parts = [];
  let length = 0;
  for await (const chunk of chunks) {
    parts.push({ chunk, at: length });
    length += chunk.length;
    if (length > limit) {
      const size = limit % 2 ** 20 === 0 ? `${limit / 2 ** 20} MiB` : `${limit} bytes`;
      throw new Error(`the reply is larger than the limit of ${size}`);
    }
  }
  const body = new Uint8Array(length);
  for (const { chunk, at } of parts) body.set(chunk, at);
  return body;
}

const fieldsOf = ({ chunks }: Reply) => readBody(chunks, MOST_ERROR_BYTES).then(membersOf, () => ({}));

/** None, if the body is not JSON, as a proxy's page of errors is not. */
export function membersOf(body: Uint8Array): Record<string, unknown> {
  try {
    return { ...JSON.parse(new TextDecoder().decode(body)) };
  } catch {
    return {};
  }
}

/** Retry-After may be a number or a date, and a sift9 broker may say it in the body. */
function secondsToWait(reply: Reply, fields: Record<string, unknown>): number | undefined {
  const header = reply.header("retry-after") ?? "";
  const byHeader = /^[\d.]+$/.test(header) ? Number(header) : Math.ceil((Date.parse(header) - Date.now()) / 1000);
  const seconds = [byHeader, fields.retry_after].find((seconds) => Number.isFinite(seconds));
  return seconds === undefined ? undefined : Math.max(0, Number(seconds));
}

function wait(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

/** Stops waiting for work that cannot itself be stopped. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject).finally(onAbort(signal, reject));
  });
}

/** Node warns of a leak if a signal has more than ten listeners, so all requests share one. */
const listeners = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/** Gives the function that stops listening. */
function onAbort(signal: AbortSignal | undefined, listener: (reason: unknown) => void): () => void {
  if (signal?.aborted) listener(signal.reason);
  if (!signal) return () => {};
  const all = listeners.get(signal) ?? new Set();
  if (!listeners.has(signal)) {
    signal.addEventListener("abort", () => {
      for (const one of all) one(signal.reason);
    });
  }
  listeners.set(signal, all.add(listener));
  return () => all.delete(listener);
}

/** The transport of any platform. Proxies, compression and the User-Agent are the platform's own. */
export const overFetch: Transport = async (url, request, onStop) => {
  const controller = new AbortController();
  onStop((reason) => controller.abort(reason));
  const response = await fetch(url, { ...request, redirect: "manual", signal: controller.signal });
  if (response.type === "opaqueredirect") throw new Error("it redirects, and a browser does not say where to");
  // Safari cannot iterate over a stream.
  async function* chunks() {
    const reader = response.body?.getReader();
    try {
      for (let read = await reader?.read(); read?.value; read = await reader?.read()) yield read.value;
    } finally {
      reader?.cancel().catch(() => {});
    }
  }
  return { status: response.status, header: (name) => response.headers.get(name) ?? undefined, chunks: chunks() };
};
