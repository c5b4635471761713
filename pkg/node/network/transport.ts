// Node's transport, on undici's `request`. Its `fetch` takes several times as long for each of thousands of small files.

import { EventEmitter } from "node:events";
import type { Readable } from "node:stream";
import type { Dispatcher } from "undici";
import { basicOf, overFetch, type Transport } from "../../api/http.js";
import { credentialsFor, proxyFor, refuseProxiedLoopback, VARIABLES, variable } from "./settings.js";

const HEADERS = { "user-agent": `capsift (Node.js ${process.versions.node})`, "accept-encoding": "gzip, br" };
const CONNECT_MS = 30_000;

/** How an origin is reached. */
interface Route {
  dispatcher: Dispatcher;
  headers: Record<string, string>;
}

const routes = new Map<string, Promise<Route>>();
let [settings, waiting] = ["", 0];

/** Bun puts a stub in the place of undici. Its `fetch`, like Deno's, follows the proxy variables by itself. */
export const transport: Transport = (...args) =>
  (process.versions.bun || process.versions.deno ? overOwnFetch : overUndici)(...args);

const overOwnFetch: Transport = async (url, request, onStop) => {
  const authorization = await credentialsFor(url);
  if (authorization || request.headers.authorization) refuseProxiedLoopback(url);
  return overFetch(
    url,
    { ...request, headers: { ...(authorization && { authorization }), ...request.headers } },
    onStop,
  );
};

const overUndici: Transport = async (url, { method, headers: own, body: text }, onStop) => {
  const signal = new EventEmitter();
  // A host such as Pi may change its variables. Reading them is slow, so it is done once for a burst of requests.
  if (waiting++ === 0) settings = VARIABLES.map(variable).join("\n");
  const { statusCode, headers, body } = await new Promise<Dispatcher.ResponseData>((resolve, reject) => {
    onStop((reason) => {
      Object.assign(signal, { aborted: true, reason }).emit("abort");
      // undici heeds a signal only once it has connected.
      reject(reason);
    });
    const [origin, path] = [url.origin, url.pathname + url.search];
    const route = routes.get(`${origin} ${settings}`) ?? newRoute(url);
    routes.set(`${origin} ${settings}`, route);
    route
      .then(({ dispatcher, headers }) =>
        dispatcher.request({ origin, path, method, headers: { ...headers, ...own }, body: text, signal }),
      )
      .then(resolve, reject);
  }).finally(() => waiting--);
  const header = (name: string) => headers[name]?.toString();
  // An encoding that we do not know is left as it is, as `fetch` leaves it.
  const encoding = header("content-encoding")?.match(/^(br|(x-)?gzip|deflate)$/i)?.[0];
  return { status: statusCode, header, chunks: encoding ? decompressed(body, encoding) : body };
};

async function newRoute(url: URL): Promise<Route> {
  const [proxy, authorization] = [proxyFor(url), await credentialsFor(url)];
  // Loaded late, since it takes as long as a whole `capsift check`.
  const { Pool, ProxyAgent } = await import("undici");
  const options = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: CONNECT_MS };
  const clientFactory = (origin: URL, own: object) =>
    tunneller(new Pool(origin, { ...own, headersTimeout: CONNECT_MS }));
  const dispatcher = proxy
    ? new ProxyAgent({ ...options, uri: proxy.origin, token: basicOf(proxy), proxyTunnel: false, clientFactory })
    : new Pool(url.origin, options);
  return { dispatcher, headers: { ...HEADERS, ...(authorization && { authorization }) } };
}

/** If a proxy hangs up on a CONNECT, undici asks again at once and for ever, unless the error has another code. */
function tunneller(pool: Dispatcher): Dispatcher {
  const connect = pool.connect.bind(pool);
  const recode = (error: NodeJS.ErrnoException) =>
    Promise.reject(error.code === "UND_ERR_SOCKET" ? Object.assign(error, { code: "ECONNRESET" }) : error);
  return Object.assign(pool, { connect: (options: Dispatcher.ConnectOptions) => connect(options).catch(recode) });
}

async function* decompressed(body: Readable, encoding: string): AsyncGenerator<Uint8Array> {
  const zlib = process.getBuiltinModule("node:zlib");
  const decoder = /br/i.test(encoding) ? zlib.createBrotliDecompress() : zlib.createUnzip();
  try {
    yield* process.getBuiltinModule("node:stream").pipeline(body, decoder, () => {});
  } catch (error) {
    // zlib's error numbers would be taken for the system's.
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw /^(Z_|ERR__)/.test(code) ? new Error(`the reply cannot be decompressed: ${message}`) : error;
  }
}
