// Asks the real hosts about each tree that the record lacks for their version, and prints what they say.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DRIVERS, validate, versionOf } from "./hosts.js";
import { RECORD, readRecord, type Verdict, writeRecord } from "./record.js";
import type { Sandbox } from "./sandbox.js";
import { HOSTS, hashOf, nameOf, type Tree, write } from "./tree.js";
import { generate, SEED } from "./trees/index.js";

const { values } = parseArgs({ options: { seed: { type: "string" }, record: { type: "string" } } });
if (process.platform !== "linux" || Number.parseInt(process.versions.node, 10) < 22)
  throw new Error("This needs Linux, for unshare, and Node 22, for Pi.");
if (values.seed && !values.record) throw new Error("Another seed needs a file of its own: add --record FILE.");

const file = values.record ?? RECORD;
const trees = generate(Number(values.seed ?? SEED));
const record = readRecord(file);

/** For the trees of one run. */
async function ask(sandbox: Sandbox, { host, subject }: Tree): Promise<(tree: Tree) => [Verdict, string?]> {
  if (subject === "plugin") {
    const answer = await validate(sandbox);
    return () => answer;
  }
  const loaded = subject === "mcp" ? [await DRIVERS[host].servers(sandbox)] : await DRIVERS[host].skills(sandbox);
  return ({ markers }) => {
    const own = loaded.find((it) => markers[0] && it.includes(markers[0]));
    if (own === undefined) return ["skipped"];
    return [markers.every((word) => own.includes(word)) ? "loaded" : "partial"];
  };
}

for (const host of HOSTS) {
  if (record.versions.get(host) === versionOf(host)) continue;
  for (const tree of trees) if (tree.host === host) record.verdicts.delete(hashOf(tree));
  record.versions.set(host, versionOf(host));
}

const runs = new Map<string, [Tree, ...Tree[]]>();
for (const tree of trees.filter((tree) => !record.verdicts.has(hashOf(tree)))) {
  const key = `${tree.host} ${tree.batch ?? hashOf(tree)}`;
  runs.set(key, [tree, ...(runs.get(key) ?? [])]);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "capsift-oracle-")));
try {
  for (const batch of runs.values()) {
    // A host keeps its home between runs, since Copilot takes seconds to unpack itself there.
    const sandbox = { home: join(scratch, batch[0].host), project: join(scratch, "project") };
    rmSync(sandbox.project, { recursive: true, force: true });
    for (const folder of Object.values(sandbox)) mkdirSync(folder, { recursive: true });
    for (const tree of batch) write(sandbox.project, tree.files);
    const answer = await ask(sandbox, batch[0]);
    for (const tree of batch) {
      const [verdict, words] = answer(tree);
      record.verdicts.set(hashOf(tree), verdict);
      console.log(verdict, nameOf(tree), words ? `(${words})` : "");
    }
    writeRecord(file, record, trees);
  }
  writeRecord(file, record, trees);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
