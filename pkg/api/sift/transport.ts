// One request, with its redirects, its limits and the waits that a 429 asks for.

import { explainFailure, readBody, TIMEOUT_MS } from "../http.js";
import { type CallOptions, SiftError } from "./broker.js";
import { toValue } from "./filter.js";

const MOST_REDIRECTS = 5;

export interface Limits {
  /** How long one request may take, with its body. The default is 30 seconds. */
  timeoutMs?: number;
  /** The largest reply. The default is 32 MiB. */
  maxBytes?: number;
  /** How often to try again after a 429. The default is 3. */
  maxRetries?: number;
  /** If a 429 asks for a longer wait than this, the call fails at once. The default is a minute. */
  maxWaitMs?: number;
}

export interface Outgoing extends CallOptions {
  url: URL;
  /** It goes to the origin of `url`, and to no other. */
  authorization?: string;
  /** Makes it a POST. */
  body?: { type: string; text: string };
}

export interface Reply {
  status: number;
  headers: Headers;
  body: Uint8Array;
}

/** A 429 is returned once the retries are used up. */
export async function send(request: Outgoing, limits: Limits): Promise<Reply> {
  const { maxRetries = 3, maxWaitMs = 60_000 } = limits;
  for (let retries = 0; ; retries++) {
    const reply = await sendOnce(request, limits);
    if (reply.status !== 429) return reply;
    const waitMs = (retryAfter(reply) ?? 2 ** retries) * 1000;
    if (!(retries < maxRetries && waitMs <= maxWaitMs)) return reply;
    await wait(waitMs, request.signal);
  }
}

/** In seconds. The header may be a number or a date. */
export function retryAfter(reply: Reply): number | undefined {
  const header = reply.headers.get("retry-after") ?? "";
  const byHeader = /^[\d.]+$/.test(header) ? Number(header) : Math.ceil((Date.parse(header) - Date.now()) / 1000);
  const seconds = [byHeader, fieldsOf(reply).retry_after].find((seconds) => Number.isFinite(seconds));
  return seconds === undefined ? undefined : Math.max(0, Number(seconds));
}

/** None, if the body is not JSON, as a proxy's page of errors is not. */
export function fieldsOf({ body }: Reply): Record<string, unknown> {
  try {
    return { ...toValue(body) };
  } catch {
    return {};
  }
}

async function sendOnce(request: Outgoing, { timeoutMs = TIMEOUT_MS, maxBytes }: Limits): Promise<Reply> {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await follow(request, request.signal ? AbortSignal.any([request.signal, timeout]) : timeout);
    return { status: response.status, headers: response.headers, body: await readBody(response, maxBytes) };
  } catch (error) {
    request.signal?.throwIfAborted();
    throw new SiftError("network", `${request.url}: ${explainFailure(error, timeout, timeoutMs)}`, { cause: error });
  }
}

/** Runtimes differ in which headers they take along to another origin, so none is left to follow a redirect. */
async function follow({ url, authorization, body }: Outgoing, signal: AbortSignal): Promise<Response> {
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const headers = { ...(authorization && { authorization }), ...(body && { "content-type": body.type }) };
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers,
      body: body?.text,
      redirect: "manual",
      signal,
    });
    if (response.type === "opaqueredirect") throw new Error("it redirects, and a browser does not say where to");
    const location = response.headers.get("location");
    if (location === null || ![301, 302, 303, 307, 308].includes(response.status)) return response;
    await response.body?.cancel();

    const next = new URL(location, url);
    if (![url.protocol, "https:"].includes(next.protocol))
      throw new Error(`it redirects to an address in ${next.protocol}`);
    if (next.origin !== url.origin) {
      if (body) throw new Error(`it redirects to ${next.origin}. If you trust that broker, name it`);
      authorization = undefined;
    }
    if (response.status === 303) body = undefined;
    url = next;
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

function wait(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
