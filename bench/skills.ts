// `capsift check` as a whole process, beside agnix, which is native and runs more rules.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CORPUS, corpusSkills, folderOf } from "./corpus.js";
import { inTemporaryFolder, medians, printTable, type Row, run, timeOnce } from "./measure.js";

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

/** A real repository has other files of ours too, so its `count` is not known. */
function check(folder: string, count?: number): void {
  const output = run(process.execPath, ["dist/cli.cjs", "check", folder], [0, 1]);
  assert.match(output, new RegExp(`Checked ${count ?? "\\d{3,}"} files`));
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

function rowBesideAgnix(name: string, folder: string, target: number, rounds: number, count?: number): Row {
  const peer = () => run(AGNIX, [folder], [0, 1], { ...process.env, DO_NOT_TRACK: "1" });
  const [ours = 0, theirs = 0] = medians(() => [() => check(folder, count), peer].map(timeOnce), rounds);
  return { name, ours, peer: theirs, target };
}

/** `home` has a checkout of each. */
function repositoryRows(home: string): Row[] {
  return readdirSync(home).map((name) => {
    const files = run("git", ["-C", join(home, name), "ls-files"]).split("\n");
    const skills = files.filter((path) => basename(path) === "SKILL.md").length;
    return rowBesideAgnix(`${name}: ${skills} skills, ${files.length - 1} files`, join(home, name), 1.5, 15);
  });
}

function peakMegabytes(folder: string): string {
  const script = `process.on("exit", () => console.log(process.resourceUsage().maxRSS / 1000));
    require("./dist/cli.cjs");`;
  const output = run(process.execPath, ["--eval", script, "capsift", "check", folder], [0, 1]);
  return Number(output.trimEnd().split("\n").at(-1)).toFixed(0);
}

export function benchmarkSkills(): void {
  benchmarkRasa();
  if (!existsSync(AGNIX)) {
    run("python3", ["-m", "venv", "target/agnix"]);
    run("target/agnix/bin/pip", ["install", "agnix"]);
  }
  const [agnix, { REPOSITORIES }] = [run(AGNIX, ["--version"]).trim(), process.env];
  if (REPOSITORIES) printTable("A repository", agnix, repositoryRows(REPOSITORIES));
  else console.log("\nSkipped real repositories. Name a folder of checkouts in REPOSITORIES.");
  if (!existsSync(CORPUS)) {
    console.log("\nSkipped the repeated skills. Name a folder of skills in SKILLS.");
    return;
  }
  inTemporaryFolder((folder) => {
    const [few, many] = [join(folder, "few"), join(folder, "many")];
    printTable("Repeated skills", agnix, [
      rowBesideAgnix(`800 folders, ${fill(few, 800)} files`, few, 1.5, 15, 800),
      rowBesideAgnix(`8,000 folders, ${fill(many, 8000)} files`, many, 2, 5, 8000),
    ]);
    console.log(`\nThe second peaks at ${peakMegabytes(many)} MB. The target is 500.`);
    const [floor = 0] = medians(() => [timeOnce(() => run(process.execPath, ["--eval", "0"]))], 15);
    console.log(`Node takes ${floor.toFixed(0)} ms to run nothing.`);
  });
}
