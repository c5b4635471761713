// Capabilities to publish, and a plain server for a registry.

import { createHash } from "node:crypto";
import {
  chmodSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");
export const skillText = (name, body = "") => `---\nname: ${name}\ndescription: Does ${name}.\n---\n${body}\n`;

/** Writes an unpacked capability with a skill of its name. A file that ends in .sh is executable. */
export function writeCapability(registry, id, version, { files = {}, ...more } = {}) {
  const [publisher, name] = id.split("/");
  const folder = join(registry, `${name}-${version}`);
  const all = { [`skills/${name}/SKILL.md`]: skillText(name, version), ...files };
  const listed = Object.entries(all).map(([path, content]) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    const executable = path.endsWith(".sh") || undefined;
    if (executable) chmodSync(join(folder, path), 0o755);
    return { path, size: Buffer.byteLength(content), sha256: sha256(content), executable };
  });
  const about = { name, summary: "A capability.", license: "MIT", publisher: { id: publisher } };
  const manifest = {
    adcap: "1.0",
    id,
    version,
    ...about,
    skills: [{ path: `skills/${name}` }],
    files: listed,
    ...more,
  };
  writeFileSync(join(folder, "capability.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  return folder;
}

/** Each file and empty folder, with its text and whether it is executable. */
export function snapshot(folder) {
  const entries = readdirSync(folder, { recursive: true }).filter((path) => !/^\.git($|\/)/.test(path));
  const describe = (path) => {
    const stats = statSync(join(folder, path));
    if (stats.isDirectory()) return readdirSync(join(folder, path)).length === 0 ? [[path, "an empty folder"]] : [];
    return [[path, `${stats.mode & 0o100 ? "x" : "-"} ${readFileSync(join(folder, path))}`]];
  };
  return Object.fromEntries(entries.flatMap(describe));
}

export const staticFiles = (folder) => (request, response) => {
  const path = join(folder, request.url);
  if (existsSync(path)) createReadStream(path).pipe(response);
  else response.writeHead(404).end();
};
