// `capsift install` as a whole process, beside `npm ci` of the same files from the same server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  closeSync,
  ftruncateSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { buildRegistry } from "capsift/node";
import { medians, printTable, timeOnce } from "./measure.js";

const [CAPABILITIES, FILES] = [200, 25];
const CLI = resolve("dist/cli.cjs");

/** In a process of its own, since each contender blocks this one. */
const SERVER = `
  const { readFile } = require("node:fs");
  const server = require("node:http").createServer((request, response) =>
    readFile(process.argv[1] + request.url, (error, body) => response.writeHead(error ? 404 : 200).end(body)));
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;

/** It hashes the files, and does nothing else. */
const HASHER = `
  const { readdirSync, readFileSync } = require("node:fs");
  for (const entry of readdirSync(".agents", { recursive: true, withFileTypes: true }))
    if (entry.isFile()) require("node:crypto").hash("sha256", readFileSync(entry.parentPath + "/" + entry.name));`;

function write(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

/** One file of each is a skill, which is installed twice. */
function publish(home: string, origin: string) {
  const entries = Array.from({ length: CAPABILITIES }, (_, index) => {
    const [name, version] = [`p${index}`, "1.0.0"];
    const files = Array.from({ length: FILES }, (_, file) => {
      const path = file === 0 ? `skills/${name}/SKILL.md` : `notes/${file}.md`;
      const text = `---\nname: ${name}\ndescription: Page ${file}.\n---\n${`Line ${index} of page ${file}.\n`.repeat(100)}`;
      for (const kind of ["sources", "packages"]) write(join(home, kind, name, path), text);
      return { path, size: text.length, sha256: createHash("sha256").update(text).digest("hex") };
    });
    const about = { name, version, summary: "Pages.", license: "MIT", publisher: { id: "acme" } };
    write(join(home, "sources", name, "capability.json"), {
      adcap: "1.0",
      id: `acme/${name}`,
      ...about,
      skills: [{ path: `skills/${name}` }],
      files,
    });
    write(join(home, "packages", name, "package.json"), { name, version });
    const tarball = join(home, "site", `${name}.tgz`);
    execFileSync("tar", ["-czf", tarball, "-C", join(home, "packages"), name]);
    const integrity = `sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}`;
    return [name, { version, resolved: `${origin}/${name}.tgz`, integrity }] as const;
  });
  const dependencies = (prefix: string) => Object.fromEntries(entries.map(([name]) => [prefix + name, "1.0.0"]));
  const packages = Object.fromEntries(entries.map(([name, entry]) => [`node_modules/${name}`, entry]));
  write(join(home, "ours/capabilities.json"), { dependencies: dependencies("acme/"), registry: origin });
  write(join(home, "peer/package.json"), { dependencies: dependencies("") });
  write(join(home, "peer/package-lock.json"), {
    lockfileVersion: 3,
    packages: { "": { dependencies: dependencies("") }, ...packages },
  });
}

export async function benchmarkInstall(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "capsift-"));
  mkdirSync(join(home, "site"));
  const server = spawn(process.execPath, ["--eval", SERVER, join(home, "site")]);
  try {
    const origin = `http://127.0.0.1:${String(await once(server.stdout, "data")).trim()}`;
    publish(home, origin);
    assert.ok((await buildRegistry([join(home, "sources")], join(home, "site"))).ok);
    const env = {
      ...process.env,
      CAPSIFT_CACHE: join(home, "cache"),
      npm_config_cache: join(home, "cache"),
      npm_config_registry: origin,
    };
    const run = (folder: string, program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: join(home, folder), env, encoding: "utf8", stdio: "pipe" });
    const ours = () => run("ours", process.execPath, CLI, "install", "--frozen");
    const peer = () => run("peer", "npm", "ci", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline");
    const without = (folders: string[], install: () => unknown) => {
      for (const folder of folders) rmSync(join(home, folder), { recursive: true, force: true });
      return timeOnce(install);
    };
    run("ours", process.execPath, CLI, "install");
    const row = (name: string, lost: string[]) => {
      ours();
      peer();
      const [mine = 0, theirs = 0] = medians(
        () => [without([...lost, "ours/.agents"], ours), without([...lost, "peer/node_modules"], peer)],
        5,
      );
      return { name, ours: mine, peer: theirs, target: 1 };
    };
    printTable(`${CAPABILITIES} capabilities of ${FILES} files`, "npm ci", [
      row("With an empty cache", ["cache"]),
      row("With a warm cache", []),
    ]);
    const [idle = 0, floor = 0] = medians(
      () => [timeOnce(ours), timeOnce(() => run("ours", process.execPath, "--eval", HASHER))],
      9,
    );
    printTable("An install", "Node, hashing the files", [
      { name: "With nothing to do", ours: idle, peer: floor, target: 0.7 },
    ]);
    console.log(
      `\nA process that fetches a resource of 2 GiB peaks at ${peakOfResource(home, env)} MB. The target is 200.`,
    );
  } finally {
    server.kill();
    rmSync(home, { recursive: true, force: true });
  }
}

function peakOfResource(home: string, env: NodeJS.ProcessEnv): string {
  const [path, size] = [join(home, "large"), 2 ** 31];
  const file = openSync(path, "w");
  ftruncateSync(file, size);
  closeSync(file);
  const digest = createHash("sha256");
  for (let left = size, zeros = Buffer.alloc(2 ** 24); left > 0; left -= zeros.length) digest.update(zeros);
  // The server is in the same process, so the figure is on the high side.
  const code = `
    const server = require("node:http").createServer((_, response) => require("node:fs").createReadStream(${JSON.stringify(path)}).pipe(response));
    server.listen(0, "127.0.0.1", async () => {
      const sources = ["http://127.0.0.1:" + server.address().port];
      await require("capsift/node").fetchResource({ sources, size: ${size}, sha256: "${digest.digest("hex")}" });
      console.log((process.resourceUsage().maxRSS / 1000).toFixed(0));
      process.exit();
    });`;
  return execFileSync(process.execPath, ["--eval", code], { env, encoding: "utf8" }).trim();
}
