// verdicts.txt: a line for the version of each host, and then one for each tree.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { hashOf, nameOf, type Tree } from "./tree.js";

/** With `partial`, the host has left out something that was written. Only `claude plugin validate` warns or rejects. */
export type Verdict = "loaded" | "partial" | "skipped" | "warned" | "rejected";

export interface Recording {
  versions: Map<string, string>;
  /** By the hash of the tree. */
  verdicts: Map<string, Verdict>;
}

export const RECORD = new URL("verdicts.txt", import.meta.url);

export function readRecord(file: URL | string = RECORD): Recording {
  const record: Recording = { versions: new Map(), verdicts: new Map() };
  for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n") : []) {
    const [first, second = "", third = ""] = line.split(" ");
    if (first === "#") record.versions.set(second, third);
    else if (first) record.verdicts.set(first, second as Verdict);
  }
  return record;
}

export function writeRecord(file: URL | string, { versions, verdicts }: Recording, trees: Tree[]) {
  const judged = trees.filter((tree) => verdicts.has(hashOf(tree)));
  const lines = [
    ...[...versions].map(([host, version]) => `# ${host} ${version}`),
    ...judged.map((tree) => `${hashOf(tree)} ${verdicts.get(hashOf(tree))} ${nameOf(tree)}`),
  ];
  writeFileSync(file, `${lines.join("\n")}\n`);
}
