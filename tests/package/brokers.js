import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const replyOf = (artifacts) => ({ plan_id: "p1", artifacts, truncated: false });

export function artifact(id, more) {
  const trust = { score: 80, verified: true };
  return {
    id,
    type: "skill",
    name: id,
    summary: "Helps.",
    source_url: "https://example.com/x",
    tokens_est: 1,
    trust,
    ...more,
  };
}

export function write(target, content, more) {
  return { artifact_id: "a", method: "file_write", target, sha256: sha256(content), ...more };
}

export const skillFile = (name, description, body = "Do it.\n") =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;

/** A server on loopback. What `answer` returns is sent, as JSON unless it is bytes; `requests` keeps what came. */
export async function server(t, answer) {
  const requests = [];
  const listener = createServer(async (request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization, body: await text(request) });
    const body = answer(request.url, response, requests.at(-1));
    if (body !== undefined) response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  return { url: `http://127.0.0.1:${listener.address().port}`, requests };
}

/** Everything below a folder: the bytes of each file, and null for the rest. */
export function snapshot(folder, from = folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const inner = entry.isDirectory() ? Object.entries(snapshot(path, from)) : [];
    return [[relative(from, path), entry.isFile() ? readFileSync(path, "latin1") : null], ...inner];
  });
  return Object.fromEntries(entries);
}
