// The three endpoints of the sift9 protocol, on loopback.

import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { defaultBudget } from "#engine";
import { validate } from "../../api/index.js";
import { refuseOthers } from "../../api/options.js";
import type { SiftError } from "../../api/sift/broker.js";
import type { Catalog } from "../../api/sift/catalog.js";
import { toValue } from "../../api/sift/filter.js";
import type { Kind } from "../../engine/generated/types.js";
import { causeOf } from "../files.js";

const ADDRESS = "127.0.0.1";
const MOST_BODY_BYTES = 256 * 1024;

export interface ServeOptions {
  /** The default is any that is free. */
  port?: number;
  /** How long a plan can be installed from. The default is 24 hours. */
  planTtlMs?: number;
  /** Beyond this many, the oldest plan is forgotten. The default is 1,000. */
  maxPlans?: number;
}

export interface BrokerServer {
  url: string;
  close(): Promise<void>;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly error: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export async function serve(catalog: Catalog, options: ServeOptions = {}): Promise<BrokerServer> {
  const { port = 0, planTtlMs = 24 * 3_600_000, maxPlans = 1000, ...others } = options;
  refuseOthers(others);
  const { createServer } = await import("node:http");
  const answer = endpoints(catalog, planTtlMs, maxPlans);
  const server = createServer({ requestTimeout: 30_000, headersTimeout: 30_000 }, async (request, response) => {
    const send = (status: number, body: object, headers = {}) => {
      const isFile = ArrayBuffer.isView(body);
      const type = isFile ? "text/plain" : "application/json";
      response.writeHead(status, { "content-type": type, "x-content-type-options": "nosniff", ...headers });
      response.end(isFile ? body : JSON.stringify(body));
    };
    try {
      send(200, await answer(request));
    } catch (failure) {
      const { status, error, message, headers } = toRefusal(failure);
      send(status, { error, message }, headers);
    }
  });
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error) =>
      reject(new Error(`Cannot listen on port ${port}: ${causeOf(error)}`, { cause: error })),
    );
    server.listen(port, ADDRESS, resolve);
  });
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}`, close };
}

function endpoints(catalog: Catalog, planTtlMs: number, maxPlans: number) {
  /** The oldest first. */
  const plans = new Map<string, { ids: Set<string>; expiry: number }>();

  async function sift(request: IncomingMessage) {
    const message = await readMessage(request, "sift-request");
    const manifest = await catalog.siftAsync({ ...message, budget_tokens: message.budget_tokens ?? defaultBudget() });
    plans.delete(manifest.plan_id);
    plans.set(manifest.plan_id, {
      ids: new Set(manifest.artifacts.map(({ id }) => id)),
      expiry: Date.now() + planTtlMs,
    });
    for (const [id, { expiry }] of plans) if (plans.size > maxPlans || expiry <= Date.now()) plans.delete(id);
    return manifest;
  }

  async function install(request: IncomingMessage) {
    const message = await readMessage(request, "sift-install-request");
    const plan = plans.get(message.plan_id);
    if (!plan || plan.expiry <= Date.now())
      throw new Refusal(404, "unknown_plan", "The plan is unknown, or has expired");
    const stray = message.artifact_ids.find((id: string) => !plan.ids.has(id));
    if (stray !== undefined) throw new Refusal(404, "unknown_artifact", `The plan has no ${JSON.stringify(stray)}`);
    return catalog.install(message, { contentBase: `http://${request.headers.host}/artifact/` });
  }

  function artifact(encodedId: string) {
    const content = catalog.artifact(decodeURIComponent(encodedId));
    if (!content) throw new Refusal(404, "unknown_artifact", "There is no such artifact");
    return content;
  }

  return (request: IncomingMessage): object | Promise<object> => {
    // A web page can point a name of its own at this address, and would then be able to read the catalog.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
      throw new Refusal(403, "forbidden", `This broker answers only to ${ADDRESS} and localhost`);
    }
    const [path = ""] = (request.url ?? "").split("?");
    const only = (allow: string) => {
      if (request.method !== allow)
        throw new Refusal(405, "method_not_allowed", `This endpoint takes ${allow}`, { allow });
    };
    if (path.startsWith("/artifact/")) {
      only("GET");
      return artifact(path.slice("/artifact/".length));
    }
    const endpoint = path === "/v1/sift" ? sift : path === "/v1/install" ? install : undefined;
    if (!endpoint) throw new Refusal(404, "not_found", "The endpoints are /v1/sift, /v1/install and /artifact/{id}");
    only("POST");
    return endpoint(request);
  };
}

async function readMessage(request: IncomingMessage, kind: Kind) {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MOST_BODY_BYTES) break;
    chunks.push(chunk);
  }
  if (length > MOST_BODY_BYTES) {
    // The rest is discarded, since a client that is cut off while it sends never sees the reason.
    request.resume();
    throw new Refusal(413, "too_large", `A request may have ${MOST_BODY_BYTES / 1024} KiB`);
  }
  const body = Buffer.concat(chunks);
  const error = validate(body, { kind }).diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Refusal(400, "invalid_request", `${error.message}\n${error.help ?? ""}`.trim());
  return toValue(body);
}

function toRefusal(failure: unknown): Refusal {
  if (failure instanceof Refusal) return failure;
  const { code, message } = failure as SiftError;
  if (code === "not-found") return new Refusal(404, "unknown_artifact", message);
  if (failure instanceof URIError || failure instanceof TypeError) return new Refusal(400, "invalid_request", message);
  return new Refusal(500, "internal_error", message);
}
