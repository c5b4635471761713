import { membersOf, type Outgoing, requestBody, unlessAborted } from "../http.js";
import { SiftError } from "./broker.js";
import { failureOf } from "./failure.js";

/** A token is given up this long before it expires, or halfway through a shorter life. */
const MARGIN_SECONDS = 30;

export interface ClientCredentials {
  clientId: string;
  clientSecret: string;
}

/** The access token of an OAuth client for one scope, which is reused until it expires. */
export class AccessToken {
  #request: Outgoing;
  #token: Promise<string> | undefined;
  #expiry = Number.POSITIVE_INFINITY;

  constructor(endpoint: Outgoing, { clientId, clientSecret }: ClientCredentials, scope: string) {
    const authorization = `Basic ${btoa([clientId, clientSecret].map(encodeURIComponent).join(":"))}`;
    const text = new URLSearchParams({ grant_type: "client_credentials", scope }).toString();
    this.#request = { ...endpoint, authorization, body: { type: "application/x-www-form-urlencoded", text } };
  }

  /** Calls that overlap share one request, so a signal ends only its own call's wait. */
  get(signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    if (Date.now() >= this.#expiry) this.forget();
    this.#token ??= this.#obtain().catch((error) => {
      this.forget();
      throw failureOf(error, this.#request, "It issues no OAuth tokens there.");
    });
    return unlessAborted(this.#token, signal);
  }

  forget(): void {
    this.#token = undefined;
    this.#expiry = Number.POSITIVE_INFINITY;
  }

  async #obtain(): Promise<string> {
    const { access_token: token, expires_in: life } = membersOf(await requestBody(this.#request));
    if (!isToken(token)) throw new SiftError("invalid-reply", `${this.#request.url} gave no access token.`);
    const seconds = Number(life ?? Number.NaN);
    if (seconds >= 0) this.#expiry = Date.now() + 1000 * Math.max(seconds - MARGIN_SECONDS, seconds / 2);
    return token;
  }
}

/** `fetch` would put a token that no header can hold into its error. */
export function isToken(token: unknown): token is string {
  return typeof token === "string" && /^[!-~]+$/.test(token);
}
