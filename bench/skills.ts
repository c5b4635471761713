// `capsift check` as a whole process, beside agnix, which is native and runs more rules.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CORPUS, corpusSkills, folderOf } from "./corpus.js";
import { inTemporaryFolder, medians, printTable, run, timeOnce } from "./measure.js";

const AGNIX = "target/agnix/bin/agnix";

/** Repeats the corpus until there are `count` skills, and counts their files. */
function fill(folder: string, count: number): number {
  const skills = corpusSkills();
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

/** Each skill has all three files, reads the memory of the next, and may set one field that lists them all. */
export function fillRasa(folder: string, count: number): void {
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const ids = Array.from({ length: count }, (_, index) => `skill_${index}`);
  write("agent.yml", "agent:\n  persona: A teller.\norchestrator:\n  model_group: main\n");
  write("integrations.yml", "model_groups:\n  - id: main\n    models:\n      - { provider: openai, model: a }\n");
  write("memory.yml", `done:\n  writable_by: [${ids.join(", ")}]\n`);
  for (const [index, id] of ids.entries()) {
    const next = ids[(index + 1) % count];
    const steps = `  - { id: a, collect: sum, utterance: utter_${id} }\n  - { id: b, set_memory: { done: true } }\n`;
    const body = `if: session.${next}.sum > 0\nOffer @skill.${next}.\n\n:::ordered_block id=main\nsteps:\n${steps}:::\n`;
    const buttons = `      buttons:\n        - { title: Ten, payload: "set:session.${id}.sum=10" }\n`;
    write(`skills/${id}/skill.md`, `---\nname: Pay\ndescription: Pays.\n---\n${body}`);
    write(`skills/${id}/memory.yml`, "schema:\n  public:\n    sum: { type: int, description: The sum. }\n");
    write(`skills/${id}/responses.yml`, `responses:\n  utter_${id}:\n    - text: How much?\n${buttons}`);
  }
}

export function benchmarkRasa(): void {
  inTemporaryFolder((folder) => {
    const contenders = [200, 2000].map((count) => {
      fillRasa(join(folder, `${count}`), count);
      return () => run(process.execPath, ["dist/cli.cjs", "check", "--rasa-version", "3.22", join(folder, `${count}`)]);
    });
    const [few = 0, many = 0] = medians(() => contenders.map(timeOnce), 9);
    const times = `${many.toFixed(0)} ms, ${(many / few).toFixed(1)} times as long as one of 200 (${few.toFixed(0)} ms)`;
    console.log(`\nA Rasa project of 2,000 skills takes ${times}.`);
  });
}

export function benchmarkSkills(): void {
  benchmarkRasa();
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
