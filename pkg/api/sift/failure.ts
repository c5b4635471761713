import { maskSecrets } from "#engine";
import { type Outgoing, StatusError } from "../http.js";
import { SiftError } from "./broker.js";

/** What to throw for a request to a broker that failed. `notFound` is the advice for a 404. */
export function failureOf(
  error: unknown,
  { url, signal }: Pick<Outgoing, "url" | "signal">,
  notFound: string,
): unknown {
  if (signal?.aborted) return signal.reason;
  if (error instanceof SiftError) return error;
  if (!(error instanceof StatusError)) {
    // `fetch` says only that it failed, and keeps the reason in `cause`.
    const reason = (error instanceof TypeError && (error.cause as Error)?.message) || (error as Error).message;
    return new SiftError("network", maskSecrets(`${url}: ${reason}`), { cause: error });
  }
  const { status, fields, retryAfter } = error;
  const said = fields.message ?? fields.error;
  const words = typeof said === "string" ? ` ${JSON.stringify(said.slice(0, 300))}` : "";
  const answer = maskSecrets(`${url} answered ${status}${words}.`);
  if (status === 404) return new SiftError("not-found", `${answer} ${notFound}`, { status });
  // OAuth refuses a client or a scope with a 400.
  const isRefusedGrant =
    status === 400 && /^(invalid_(client|grant|scope)|unauthorized_client)$/.test(`${fields.error}`);
  if (status === 401 || status === 403 || isRefusedGrant)
    return new SiftError("unauthorized", `${answer} Check the credentials.`, { status });
  if (status !== 429) return new SiftError("http", answer, { status });
  const advice = `Its rate limit is used up. Try again ${retryAfter ? `in ${retryAfter} s` : "later"}.`;
  return new SiftError("rate-limited", `${answer} ${advice}`, { status, retryAfter });
}
