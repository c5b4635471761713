import { SiftError } from "./broker.js";
import { fieldsOf, type Limits, send } from "./transport.js";

/** A token is given up this long before it expires, or halfway through a shorter life. */
const MARGIN_SECONDS = 30;

export interface ClientCredentials {
  clientId: string;
  clientSecret: string;
}

/** The access token of an OAuth client, which is reused until it expires. */
export class AccessToken {
  #request: () => Promise<string>;
  #token: Promise<string> | undefined;
  #expiry = Number.POSITIVE_INFINITY;

  constructor(url: URL, { clientId, clientSecret }: ClientCredentials, limits: Limits) {
    const authorization = `Basic ${btoa([clientId, clientSecret].map(encodeURIComponent).join(":"))}`;
    const text = new URLSearchParams({ grant_type: "client_credentials", scope: "sift:read sift:install" }).toString();
    this.#request = async () => {
      const reply = await send(
        { url, authorization, body: { type: "application/x-www-form-urlencoded", text } },
        limits,
      );
      const { access_token: token, expires_in: life, error } = fieldsOf(reply);
      const { status } = reply;
      if (status !== 200 || !isToken(token)) {
        const cause = typeof error === "string" ? `: ${JSON.stringify(error.slice(0, 100))}` : "";
        throw new SiftError("unauthorized", `${url} gave no access token, and answered ${status}${cause}.`, { status });
      }
      const seconds = Number(life ?? Number.NaN);
      if (seconds >= 0) this.#expiry = Date.now() + 1000 * Math.max(seconds - MARGIN_SECONDS, seconds / 2);
      return token;
    };
  }

  /** Calls that overlap share one request, so a signal ends only its own call's wait. */
  get(signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    if (Date.now() >= this.#expiry) this.forget();
    this.#token ??= this.#request().catch((error) => {
      this.forget();
      throw error;
    });
    const token = this.#token;
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort, { once: true });
      token.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  forget(): void {
    this.#token = undefined;
    this.#expiry = Number.POSITIVE_INFINITY;
  }
}

/** `fetch` would put a token that no header can hold into its error. */
export function isToken(token: unknown): token is string {
  return typeof token === "string" && /^[!-~]+$/.test(token);
}
