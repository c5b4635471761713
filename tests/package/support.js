import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.cjs");

// Tests keep out of the user's own cache, and their servers get neither the user's proxy nor credentials.
process.env.CAPSIFT_CACHE = join(ROOT, "target/test-cache");
process.env.no_proxy = `127.0.0.1,localhost,${process.env.no_proxy ?? process.env.NO_PROXY ?? ""}`;
process.env.NETRC = join(ROOT, "target/no-netrc");
delete process.env.CAPSIFT_AUTH;

/** The published definitions and the corpus, which are kept beside the project. */
export const SHARED = join(ROOT, "../shared");
export const NEEDS_SHARED = { skip: !existsSync(SHARED) && "../shared is not there" };

export const EXAMPLES = {
  capability: "prose-tools/capability.json",
  "agent-spec": "agents/reviewer.json",
  "skills-lock": "locks/skills.lock.json",
  "capability-lock": "resolve/success/capabilities.lock.json",
  "vercel-lock": "locks/skills-lock.json",
  "hub-index": "hub/index.json",
  "sift-request": "sift/request.json",
  "sift-manifest": "sift/manifest.json",
  "sift-install-request": "sift/install-request.json",
  "sift-install-response": "sift/install-response.json",
};

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
export const exampleText = (kind) => readFileSync(join(ROOT, "examples", EXAMPLES[kind]), "utf8");
export const codes = (report) => report.diagnostics.map((diagnostic) => diagnostic.code);

/** A folder with these files, which is removed after the test. */
export function folderWith(t, files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "capsift-")));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function capsift(args, options) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
}

/** The same choices on every run. */
export function seeded(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** The offset of an LSP position, counted without the engine's help. */
export function offsetOf(text, { line, character }) {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  return lines.slice(0, line).join("").length + character;
}

/** The package, and the memory of its wasm. Nothing may have imported it yet. */
export async function importWithMemory() {
  let memory;
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...parts) {
      super(...parts);
      memory = this.exports.memory;
    }
  };
  return { capsift: await import("capsift"), memory };
}
