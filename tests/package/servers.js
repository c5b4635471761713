// Servers and a proxy on loopback, and programs that talk to them.

import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { folderWith, ROOT } from "./support.js";

export const NEEDS_OPENSSL = { skip: spawnSync("openssl", ["version"]).status !== 0 && "openssl is not there" };

/** `requests` keeps each request, and `answer` also gets their number. With `tls` it speaks https. */
export async function listen(t, answer, tls) {
  const requests = [];
  const server = (tls ? https : http).createServer({ ...tls }, (request, response) =>
    answer(request, response, requests.push(request)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`, requests, server };
}

/** A key and a certificate for loopback, and the variables that make a process trust it. */
export function certificate(t) {
  const cwd = folderWith(t);
  const args = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key -out cert -subj /CN=test -addext";
  spawnSync("openssl", [...args.split(" "), "subjectAltName=IP:127.0.0.1,DNS:localhost"], { cwd });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
  return { tls: { key, cert }, trust: { NODE_EXTRA_CA_CERTS: join(cwd, "cert") } };
}

/** It answers a plain request itself, and tunnels only to `target`. */
export async function proxy(t, target, tls) {
  const own = await listen(t, (_, response) => response.end("from the proxy"), tls);
  own.server.on("connect", (request, socket) => {
    own.requests.push(request);
    const far = connect(new URL(target).port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const end of [socket, far]) end.on("error", () => {});
    socket.pipe(far).pipe(socket);
  });
  return own;
}

/** Runs a program without blocking this process's servers. The promise has the process as `child`. */
export function start(program, args, { env, cwd = ROOT } = {}) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(program, args, { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}
