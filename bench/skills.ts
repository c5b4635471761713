// `capsift check` as a whole process, beside agnix, which is native and runs more rules.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inTemporaryFolder, medians, printTable, run, timeOnce } from "./measure.js";

const CORPUS = "../shared/corpus/agent-skill";
const AGNIX = "target/agnix/bin/agnix";

/** The corpus has only each SKILL.md, so its folder gets a short file for each one that it names. */
function folderOf(text: string): [path: string, content: string][] {
  const named = new Set(text.match(/(?<=[`( ])(?:\.\/)?(?:references?|scripts|assets|examples)\/[\w/-]+\.\w+/g));
  const filler = (path: string) =>
    (path.endsWith(".md") ? "A line of a page of notes.\n" : "total = total + 1\n").repeat(150);
  return [["SKILL.md", text], ...[...named].map((path): [string, string] => [path, filler(path)])];
}

/** Repeats the corpus until there are `count` skills, and counts their files. */
function fill(folder: string, count: number): number {
  const skills = readdirSync(CORPUS, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("SKILL.md"));
  let files = 0;
  for (let index = 0; index < count; index++) {
    const skill = skills[index % skills.length] ?? "";
    for (const [name, content] of folderOf(readFileSync(join(CORPUS, skill), "utf8"))) {
      const path = join(folder, `copy-${Math.floor(index / skills.length)}`, dirname(skill), name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      files += 1;
    }
  }
  return files;
}

function check(folder: string, count: number, env = process.env): void {
  assert.match(
    run(process.execPath, ["dist/cli.cjs", "check", folder], [0, 1], env),
    new RegExp(`Checked ${count} files`),
  );
}

export function benchmarkSkills(): void {
  if (!existsSync(CORPUS)) {
    console.log(`\nSkipped the skill files: ${CORPUS} is not there.`);
    return;
  }
  if (!existsSync(AGNIX)) {
    run("python3", ["-m", "venv", "target/agnix"]);
    run("target/agnix/bin/pip", ["install", "agnix"]);
  }
  inTemporaryFolder((folder) => {
    const [few, many] = [join(folder, "few"), join(folder, "many")];
    const files = fill(few, 800);
    fill(many, 8000);
    // Where this is set, Node reads a bundle of certificates before it runs any script.
    const { NODE_EXTRA_CA_CERTS, ...plain } = process.env;
    const contenders = [
      () => check(few, 800),
      () => run(AGNIX, [few], [0, 1]),
      () => check(few, 800, plain),
      () => check(many, 8000),
      () => run(process.execPath, ["--eval", "0"]),
    ];
    const [ours = 0, peer = 0, oursPlain = 0, tenfold = 0, floor = 0] = medians(() => contenders.map(timeOnce), 15);
    const rows = [{ name: `800 skill folders, with ${files} files`, ours, peer, target: 2 }];
    if (NODE_EXTRA_CA_CERTS)
      rows.push({ name: "The same without NODE_EXTRA_CA_CERTS", ours: oursPlain, peer, target: 2 });
    printTable("A whole process", run(AGNIX, ["--version"]).trim(), rows);
    console.log(`\nNode takes ${floor.toFixed(0)} ms to run nothing.`);
    console.log(`8,000 skills take ${tenfold.toFixed(0)} ms, ${(tenfold / ours).toFixed(1)} times as long as 800.`);
  });
}
