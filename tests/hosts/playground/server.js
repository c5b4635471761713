// Serves the built playground, as a static host would.

import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { ROOT } from "../../package/support.js";
import { serve } from "../support.js";

export const BUILD = join(ROOT, "www/dist");
const SUB_PATH = "/some/sub-path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The page's own policy. As a header it binds the worker too. */
export const policy = () =>
  /Content-Security-Policy" content="([^"]+)/
    .exec(readFileSync(join(BUILD, "index.html"), "utf8"))[1]
    .replaceAll("&#39;", "'");

/** Serves the build under a sub-path. `intercept` may delay a request, or answer it itself. */
export async function serveBuild(t, intercept) {
  const origin = await serve(t, async (request, response) => {
    await intercept?.(request, response);
    if (response.writableEnded) return;
    const { pathname } = new URL(request.url, origin);
    const path = join(BUILD, pathname.slice(SUB_PATH.length) || "index.html");
    if (!pathname.startsWith(SUB_PATH) || !existsSync(path)) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-security-policy": policy() }).end(readFileSync(path));
  });
  return origin + SUB_PATH;
}
