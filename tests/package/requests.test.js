// What holds for every request that Node makes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { SiftClient } from "capsift";
import { buildRegistry, fetchResource, loadSpec } from "capsift/node";
import { replyOf } from "./brokers.js";
import { sha256, writeCapability } from "./installing.js";
import { certificate, listen, NEEDS_OPENSSL, proxy, start } from "./servers.js";
import { CLI, folderWith } from "./support.js";

const SECRET = "s3cr#t-Value9";
const PLAN = { intent: "Add a lint step to the build." };
const NO_PROXIES = Object.fromEntries(
  ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]).map((name) => [name, ""]),
);

/** Another spelling of 127.0.0.1, which stands for another machine. */
const afar = (url) => new URL(url.replace("127.0.0.1", "[::ffff:127.0.0.1]"));

const hello = (_, response) => response.end("hello");
const text = async (url, options) => Buffer.from(await loadSpec(url, options)).toString();
const authorizations = ({ requests }) => requests.map(({ headers }) => headers.authorization);

function resource(t, url, content, options) {
  process.env.CAPSIFT_CACHE = folderWith(t);
  return fetchResource({ sources: [url], size: content.length, sha256: sha256(content) }, options);
}

/** The body or the error, from a process of its own with these variables. */
async function get(url, env) {
  const code = `require("capsift/node").loadSpec(process.argv[1]).then(
    (body) => process.stdout.write(body), (error) => console.log(error))`;
  const { status, stdout, stderr } = await start(process.execPath, ["--eval", code, url], {
    env: { ...NO_PROXIES, ...env },
  });
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

test("a private registry that compresses and falters installs, over TLS and a proxy", NEEDS_OPENSSL, async (t) => {
  const [home, { tls, trust }] = [folderWith(t, { "project/.keep": "" }), certificate(t)];
  const files = { "large.txt": "A line.\n".repeat(100_000) };
  await buildRegistry([writeCapability(home, "acme/notes", "1.0.0", { files })], join(home, "site"));
  const asked = new Set();
  const answer = ({ url, headers }, response) => {
    if (headers.authorization !== `Bearer ${SECRET}=`) return response.writeHead(401).end();
    if (asked.size < asked.add(url).size)
      return response.writeHead(asked.size % 2 ? 429 : 503, { "retry-after": 0 }).end();
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(readFileSync(join(home, "site", url))));
  };
  const registry = await listen(t, answer, tls);
  const through = await proxy(t, registry.url);
  const env = {
    ...NO_PROXIES,
    ...trust,
    HTTPS_PROXY: through.url,
    CAPSIFT_CACHE: join(home, "cache"),
    CAPSIFT_AUTH: `${through.url}=other ${registry.url}=${SECRET}=`,
  };
  const cwd = join(home, "project");
  const { status, stderr } = await start(process.execPath, [CLI, "add", "acme/notes", "--registry", registry.url], {
    cwd,
    env,
  });
  assert.equal(status, 0, stderr);
  assert.equal(readFileSync(join(cwd, ".agents/capabilities/acme/notes/large.txt"), "utf8"), files["large.txt"]);
  assert.deepEqual(new Set(authorizations(through)), new Set([undefined]));
  for (const { headers } of registry.requests) {
    assert.match(`${headers["user-agent"]}; ${headers["accept-encoding"]}`, /^capsift .*; gzip, br$/);
  }
});

test("limits hold after decompression", async (t) => {
  const { url } = await listen(t, ({ url }, response) => {
    if (url === "/br") response.writeHead(200, { "content-encoding": "br" }).end(brotliCompressSync("hello"));
    else
      response
        .writeHead(200, { "content-encoding": "gzip" })
        .end(url === "/bad" ? "hello" : gzipSync(Buffer.alloc(2 ** 25 + 1)));
  });
  assert.equal(await text(`${url}/br`), "hello");
  await assert.rejects(text(`${url}/bad`), /bad: .*cannot be decompressed/);
  await assert.rejects(text(url), /limit of 32 MiB/);
  await assert.rejects(resource(t, url, Buffer.alloc(2 ** 20)), /longer than its size/);
  await assert.rejects(new SiftClient({ baseUrl: url }).artifact("a"), /limit of 32 MiB/);
});

test("a cut is tried again from the start, whether it comes before the reply or in it", async (t) => {
  const content = Buffer.alloc(2 ** 20, "abc");
  const falter = (_, response, count) => {
    if (count === 1) response.destroy();
    else if (count === 2) response.write(content.subarray(0, 300_000), () => response.destroy());
    else response.end(content);
  };
  const [one, two, three] = await Promise.all([listen(t, falter), listen(t, falter), listen(t, falter)]);
  const bodies = await Promise.all([
    loadSpec(one.url),
    resource(t, two.url, content).then(readFileSync),
    new SiftClient({ baseUrl: three.url }).artifact("a"),
  ]);
  assert.deepEqual(bodies.map(sha256), Array(3).fill(sha256(content)));
});

test("a large body arrives whole from a server that ends it by closing", async (t) => {
  const content = Buffer.alloc(2 ** 22, "abc");
  const server = createServer((socket) =>
    socket.once("data", (request) => {
      const length = request.includes("/sized") ? `content-length: ${content.length}\r\n` : "";
      socket.end(Buffer.concat([Buffer.from(`HTTP/1.0 200 OK\r\n${length}\r\n`), content]));
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  for (const path of ["sized", "open", "sized", "open"]) {
    const file = await resource(t, `http://127.0.0.1:${server.address().port}/${path}`, content);
    assert.equal(sha256(readFileSync(file)), sha256(content));
  }
});

test("retries are bounded, and a POST is repeated only if the server did nothing", async (t) => {
  const { url, requests } = await listen(t, ({ url }, response) => {
    const [, status, seconds = 0] = /^\/(\d+)(?:-(\d+))?/.exec(url);
    if (status === "0") response.destroy();
    else response.writeHead(Number(status), { "retry-after": seconds }).end();
  });
  const tries = async (call) => {
    await assert.rejects(call);
    return requests.splice(0).length;
  };
  for (const [path, gets, posts] of [
    [429, 4, 4],
    [503, 4, 4],
    [500, 4, 1],
    [404, 1, 1],
    ["503-3600", 1, 1],
  ]) {
    const baseUrl = `${url}/${path}`;
    assert.deepEqual([await tries(text(baseUrl)), await tries(new SiftClient({ baseUrl }).sift(PLAN))], [gets, posts]);
  }
  assert.equal(await tries(new SiftClient({ baseUrl: `${url}/0` }).sift(PLAN)), 1);
});

test("a reply that drips ends, and a signal ends a wait", async (t) => {
  const { url } = await listen(t, ({ url }, response) => {
    if (url === "/busy") return response.writeHead(429, { "retry-after": 50 }).end();
    const drip = setInterval(() => response.write("a"), 5);
    response.on("close", () => clearInterval(drip));
  });
  await assert.rejects(text(url, { timeoutMs: 200 }), /no full reply within 0.2 s/);
  await assert.rejects(resource(t, url, Buffer.alloc(2 ** 20), { timeoutMs: 200 }), /next to nothing arrived/);
  for (const path of ["/", "/busy"])
    await assert.rejects(text(url + path, { signal: AbortSignal.timeout(100) }), { name: "TimeoutError" });
});

test("credentials go to their origin, and follow no redirect to another", async (t) => {
  const other = await listen(t, hello);
  const own = await listen(t, ({ url }, response) =>
    response.writeHead(302, { location: url === "/" ? "/next" : other.url }).end(),
  );
  assert.equal(await get(own.url, { CAPSIFT_AUTH: `${own.url}/=token` }), "hello");
  assert.equal(await get(own.url.replace("//", "//me:p%C3%A4ss@"), { CAPSIFT_AUTH: `${own.url}=token` }), "hello");
  const basic = `Basic ${Buffer.from("me:päss").toString("base64")}`;
  assert.deepEqual(authorizations(own), ["Bearer token", "Bearer token", basic, basic]);
  assert.deepEqual(authorizations(other), [undefined, undefined]);
});

test(".netrc gives a named host its password, and never in the clear to another machine", async (t) => {
  const [own, through] = [await listen(t, hello), await proxy(t)];
  const far = afar(own.url);
  const entry = (host) => `machine ${host}\n  login me\n  password ${SECRET}\n`;
  const fallback = "default login all password everywhere\n";
  const HOME = folderWith(t, { ".netrc": `# Mine\n${entry(far.hostname)}${entry("127.0.0.1")}${fallback}`, fallback });
  await get(own.url, { HOME, NETRC: "" });
  await get(own.url, { HOME, NETRC: join(HOME, "fallback") });
  await get(far.href, { HOME, NETRC: "", HTTP_PROXY: through.url });
  assert.deepEqual(
    [authorizations(own), authorizations(through)],
    [[`Basic ${btoa(`me:${SECRET}`)}`, undefined], [undefined]],
  );
});

test("a faulty setting is named, and not quoted", async (t) => {
  const { url, requests } = await listen(t, hello);
  for (const [name, value] of [
    ["CAPSIFT_AUTH", SECRET],
    ["CAPSIFT_AUTH", `127.0.0.1=${SECRET}`],
    ["HTTP_PROXY", `socks5://me:${SECRET}@127.0.0.1`],
  ]) {
    const error = await get(afar(url).href, { [name]: value });
    assert.ok(error.includes(name) && !error.includes("s3cr"), error);
  }
  assert.deepEqual(requests, []);
});

test("HTTP_PROXY is followed, with its password, but for the hosts in NO_PROXY", async (t) => {
  const [own, through] = [await listen(t, hello), await proxy(t)];
  const { origin: url, hostname, host } = afar(own.url);
  const HTTP_PROXY = through.url.replace("http://", "me:pass@");
  for (const NO_PROXY of ["", `${hostname.slice(2)} ${hostname}:1`])
    assert.equal(await get(`${url}/a?b`, { HTTP_PROXY, NO_PROXY }), "from the proxy");
  for (const NO_PROXY of ["*", `a.test, ${hostname}`, host])
    assert.equal(await get(url, { HTTP_PROXY, NO_PROXY }), "hello");
  assert.deepEqual(
    through.requests.map(({ url, headers }) => [url, headers.host, headers["proxy-authorization"]]),
    Array(2).fill([`${url}/a?b`, new URL(url).host, `Basic ${btoa("me:pass")}`]),
  );
});

test("plain http to this machine goes through no proxy, which would see its credentials", async (t) => {
  const [own, through] = [await listen(t, hello), await proxy(t)];
  const HOME = folderWith(t, { ".netrc": "machine 127.0.0.1 login me password pass\n" });
  const env = { HOME, NETRC: "", HTTP_PROXY: through.url };
  await get(own.url, { ...env, CAPSIFT_AUTH: `${own.url}=token` });
  await get(own.url, env);
  await get(own.url.replace("//", "//me:pass@"), env);
  const basic = `Basic ${btoa("me:pass")}`;
  assert.deepEqual([authorizations(own), through.requests], [["Bearer token", basic, basic], []]);
});

test("TLS is verified, through a proxy too, and never given up by a redirect", NEEDS_OPENSSL, async (t) => {
  const [{ tls, trust }, plain] = [certificate(t), await listen(t, hello)];
  const { url } = await listen(
    t,
    ({ url }, response) => response.writeHead(url === "/" ? 200 : 302, { location: plain.url }).end("hello"),
    tls,
  );
  const [through, secure] = [await proxy(t, url), await proxy(t, url, tls)];
  for (const HTTPS_PROXY of ["", through.url, secure.url.replace("127.0.0.1", "localhost")]) {
    assert.equal(await get(url, { ...trust, HTTPS_PROXY }), "hello");
    assert.match(await get(url, { HTTPS_PROXY }), /self.signed certificate/);
  }
  assert.match(await get(`${url}/down`, trust), /redirected from https to http/);
  assert.deepEqual([plain.requests.length, through.requests.length, secure.requests.length], [0, 2, 1]);
});

test("a proxy that refuses or hangs up is an error, after a bounded number of tries", async (t) => {
  const target = await listen(t, hello);
  const refusing = await listen(t, (_, response) => response.writeHead(407).end());
  refusing.server.on("connect", (_, socket) => socket.end("HTTP/1.1 407 No\r\n\r\n"));
  assert.match(await get(afar(target.url).href, { HTTP_PROXY: refusing.url }), /407/);
  const secure = target.url.replace("http:", "https:");
  assert.match(await get(secure, { HTTPS_PROXY: refusing.url }), /407/);
  let tries = 0;
  const rude = await listen(t, hello);
  rude.server.on("connect", (_, socket) => ++tries && socket.end());
  assert.match(await get(secure, { HTTPS_PROXY: rude.url }), /the connection was cut/);
  assert.equal(tries, 4);
});

test("the command line asks a broker through the same client", async (t) => {
  const broker = await listen(t, hello);
  const through = await listen(t, (_, response) => response.end(JSON.stringify(replyOf([]))));
  const { origin } = afar(broker.url);
  const env = { ...NO_PROXIES, HTTP_PROXY: through.url, CAPSIFT_AUTH: `${origin}=token` };
  await start(process.execPath, [CLI, "sift", "query", PLAN.intent, "--broker", origin], { env });
  assert.deepEqual([broker.requests, authorizations(through)], [[], ["Bearer token"]]);
});

test("a check loads no HTTP library", async (t) => {
  const folder = folderWith(t, { "list.cjs": 'process.on("exit", () => console.error(Object.keys(require.cache)))' });
  const { stderr } = await start(process.execPath, [
    "--require",
    join(folder, "list.cjs"),
    CLI,
    "check",
    "examples/prose-tools",
  ]);
  assert.match(stderr, /cli\.cjs/);
  assert.doesNotMatch(stderr, /undici|netrc/);
});
