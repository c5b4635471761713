import type {
  Diagnostic,
  InstallRequest,
  InstallStep,
  Kind,
  SiftManifest,
  SiftRequest,
} from "../../engine/generated/types.js";
import { type Limits, type Outgoing, overFetch, type Reply, requestBody, StatusError } from "../http.js";
import { validate, validateValue } from "../index.js";
import { refuseOthers } from "../options.js";
import { type Broker, type CallOptions, SiftError } from "./broker.js";
import { failureOf } from "./failure.js";
import { filterSift, toValue } from "./filter.js";
import { AccessToken, type ClientCredentials, isToken } from "./oauth.js";

/** A query only reads, so its token cannot install. */
const SCOPES = { query: "sift:read", install: "sift:read sift:install" };

export interface SiftClientOptions extends Limits, Partial<ClientCredentials> {
  /** The address of the broker. There is no default. */
  baseUrl: string | URL;
  /** A bearer token. For OAuth, give `clientId` and `clientSecret` instead. */
  token?: string;
}

/** Speaks the sift9 protocol. A failure is a `SiftError`, or the reason of the signal that ended the call. */
export class SiftClient implements Broker {
  readonly origin: string;
  /** The requests that are left in the broker's window, as it last said. */
  rateLimitRemaining: number | undefined;
  #base: URL;
  #settings: Omit<Outgoing, "url">;
  #tokens: Record<keyof typeof SCOPES, string | AccessToken | undefined>;

  /** The command line and Pi give their own `transport`. */
  constructor(options: SiftClientOptions, transport = overFetch) {
    const { baseUrl, token, clientId, clientSecret, timeoutMs, maxBytes, maxRetries, maxWaitMs, ...others } = {
      ...options,
    };
    refuseOthers(others);
    this.#base = readBase(baseUrl);
    this.origin = this.#base.origin;
    this.#settings = { transport, timeoutMs, maxBytes, maxRetries, maxWaitMs };
    if (token !== undefined && !isToken(token))
      throw new TypeError("The token is empty, or has a space or a line break.");
    if (!clientId !== !clientSecret || (token && clientId)) {
      throw new TypeError("Give a token, or both a client id and a client secret.");
    }
    const endpoint = { ...this.#settings, url: new URL("oauth/token", this.#base) };
    const tokenFor = (scope: string) =>
      clientId && clientSecret ? new AccessToken(endpoint, { clientId, clientSecret }, scope) : token;
    this.#tokens = { query: tokenFor(SCOPES.query), install: tokenFor(SCOPES.install) };
  }

  /** The broker's ranking for a plan. An artifact in it may be malformed, so pass it to `filterSift`. */
  async sift(request: SiftRequest, { signal }: CallOptions = {}): Promise<SiftManifest> {
    const url = new URL("v1/sift", this.#base);
    const reply = await this.#call(
      { url, body: toBody(request, "sift-request"), signal },
      "Is this the address of a broker?",
      this.#tokens.query,
    );
    const { ok, diagnostics } = filterSift(reply);
    if (ok) return toValue(reply);
    const ofEnvelope = diagnostics.filter(({ pointer }) => !pointer.startsWith("/artifacts/"));
    throw invalid("invalid-reply", `The reply of ${url}`, ofEnvelope);
  }

  /** The steps for some artifacts of a plan. They may be unsafe, so pass them to `planInstall`. */
  async install(request: InstallRequest, { signal }: CallOptions = {}): Promise<{ steps: InstallStep[] }> {
    const url = new URL("v1/install", this.#base);
    const notFound = "It does not know one of the artifacts, or the plan is past its 24 hours. Sift again.";
    const reply = await this.#call({ url, body: toBody(request, "sift-install-request"), signal }, notFound);
    const { valid, diagnostics } = validate(reply, { kind: "sift-install-response", schemaOnly: true });
    if (!valid) throw invalid("invalid-reply", `The reply of ${url}`, diagnostics);
    return toValue(reply);
  }

  /** The bytes of an artifact, as they were received. */
  async artifact(id: string, { signal }: CallOptions = {}): Promise<Uint8Array> {
    if (/^\.{0,2}$/.test(id)) throw new SiftError("invalid-request", `No address can name the artifact "${id}".`);
    const url = new URL(`artifact/${encodeURIComponent(id)}`, this.#base);
    return this.#call({ url, signal }, "It does not know that artifact.");
  }

  async content(
    { content_url: address, artifact_id: id }: InstallStep,
    { signal }: CallOptions = {},
  ): Promise<Uint8Array> {
    if (address === undefined) return this.artifact(id, { signal });
    if (!/^https?:/i.test(address) || !URL.canParse(address)) {
      throw new SiftError("invalid-request", `${JSON.stringify(address)} is not an http or https address.`);
    }
    return this.#call({ url: new URL(address), signal }, "The content is not there.");
  }

  async #call(
    request: Pick<Outgoing, "body" | "signal"> & { url: URL },
    notFound: string,
    tokenSource = this.#tokens.install,
  ): Promise<Uint8Array> {
    const isOwn = request.url.origin === this.origin;
    const source = isOwn ? tokenSource : undefined;
    const onReply = (reply: Reply) => {
      const remaining = Number.parseInt(reply.header("x-ratelimit-remaining") ?? "", 10);
      if (isOwn && !Number.isNaN(remaining)) this.rateLimitRemaining = remaining;
    };
    const attempt = async () => {
      const token = source instanceof AccessToken ? await source.get(request.signal) : source;
      return requestBody({ ...this.#settings, ...request, authorization: token && `Bearer ${token}`, onReply });
    };
    return attempt()
      .catch((error) => {
        if (!(error instanceof StatusError && error.status === 401 && source instanceof AccessToken)) throw error;
        // A broker may withdraw a token before it expires.
        source.forget();
        return attempt();
      })
      .catch((error) => Promise.reject(failureOf(error, request, notFound)));
  }
}

function readBase(address: string | URL): URL {
  const base = URL.canParse(address) ? new URL(address) : undefined;
  if (!base || !/^https?:$/.test(base.protocol)) {
    throw new TypeError('The address of a broker must start with "https://" or "http://".');
  }
  if (base.username || base.password) throw new TypeError("Give credentials as a token, and not in the address.");
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  return base;
}

function toBody(request: object, kind: Kind): Outgoing["body"] {
  const { valid, diagnostics } = validateValue(request, { kind });
  if (!valid) throw invalid("invalid-request", "The request", diagnostics);
  return { type: "application/json", text: JSON.stringify(request) };
}

function invalid(code: SiftError["code"], subject: string, diagnostics: Diagnostic[]): SiftError {
  const error = diagnostics.find(({ severity }) => severity === "error");
  return new SiftError(code, `${subject} is not valid. ${error?.message ?? ""}\n${error?.help ?? ""}`.trim(), {
    diagnostics,
  });
}
