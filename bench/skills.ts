// `capsift check` as a whole process, beside agnix, which is native and runs more rules.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder, medians, printTable, run, timeOnce } from "./measure.js";

const CORPUS = "../shared/corpus/agent-skill";
const AGNIX = "target/agnix/bin/agnix";

/** Repeats the corpus until there are `count` skills. */
function fill(folder: string, count: number): void {
  const skills = readdirSync(CORPUS, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("SKILL.md"));
  for (let index = 0; index < count; index++) {
    const path = skills[index % skills.length] ?? "";
    cpSync(join(CORPUS, path), join(folder, `copy-${Math.floor(index / skills.length)}`, path));
  }
}

function check(folder: string, count: number): void {
  assert.match(run(process.execPath, ["dist/cli.js", "check", folder], [0, 1]), new RegExp(`Checked ${count} files`));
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
    fill(few, 800);
    fill(many, 8000);
    const contenders = [() => check(few, 800), () => run(AGNIX, [few], [0, 1]), () => check(many, 8000)];
    const [ours = 0, peer = 0, tenfold = 0] = medians(() => contenders.map(timeOnce), 9);
    printTable("A whole process", run(AGNIX, ["--version"]).trim(), [{ name: "800 SKILL.md files", ours, peer, target: 2 }]);
    console.log(`\n8,000 files take ${tenfold.toFixed(0)} ms, ${(tenfold / ours).toFixed(1)} times as long.`);
  });
}
