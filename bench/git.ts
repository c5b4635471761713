// Skills from git as a whole process, beside the `skills` CLI and apm, and a search through a long history.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inTemporaryFolder, medians, printTable, timeOnce } from "./measure.js";

const [REPOSITORIES, OFFERED, TAKEN, VERSIONS] = [4, 20, 5, 1000];
const CLI = resolve("dist/cli.cjs");
const SKILLS = resolve("tests/hosts/node_modules/skills/bin/cli.mjs");
/** The `skills` CLI needs Node 22. */
const NEWER_NODE = process.env.NEWER_NODE ?? process.execPath;
const APM = process.env.APM;

type Files = Record<string, string>;

/** Text that compresses about as well as prose does. */
function page(seed: string, lines: number): string {
  const word = (line: number) => createHash("sha256").update(`${seed} ${line}`).digest("hex").slice(0, 16);
  return Array.from({ length: lines }, (_, line) => `Step ${line} reads the record ${word(line)} and notes it.\n`).join(
    "",
  );
}

/** Eight files, and 45 KB. */
function skill(name: string, version = 0): Files {
  const pages = Array.from({ length: 6 }, (_, at) => [`references/${at}.md`, page(`${name} ${at}`, 100)]);
  return {
    "SKILL.md": `---\nname: ${name}\ndescription: Does ${name}.\n---\nVersion ${version}.\n${page(name, 150)}`,
    "scripts/run.py": `import subprocess\nsubprocess.run(["qpdf", "${name}"])\n`,
    ...Object.fromEntries(pages),
  };
}

function makeRepository(path: string, commits: Files[]): void {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map((files, at) => {
    const changes = Object.entries(files).map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`);
    return `commit refs/heads/main\ncommitter a <a@example.com> ${1.7e9 + at} +0000\n${data("Change")}${changes.join("")}`;
  });
  execFileSync("git", ["init", "-q", "--bare", "--initial-branch=main", path]);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: path, input: stream.join("") });
  execFileSync("git", ["gc", "--quiet"], { cwd: path });
}

const inFolder = (name: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`skills/${name}/${path}`, text]));

function entryOf(repository: string, name: string) {
  const [files, hash] = [skill(name), createHash("sha256")];
  for (const path of Object.keys(files).sort((a, b) => a.localeCompare(b))) hash.update(path + files[path]);
  const source = `https://example.com/acme/${repository}.git`;
  return {
    source,
    sourceUrl: source,
    sourceType: "git",
    skillPath: `skills/${name}/SKILL.md`,
    computedHash: hash.digest("hex"),
  };
}

export function benchmarkGit(): void {
  inTemporaryFolder((home) => {
    const write = (path: string, text: string) => {
      mkdirSync(join(home, path, ".."), { recursive: true });
      writeFileSync(join(home, path), text);
    };
    // The servers are on this disk, and can leave files out as GitHub's do.
    write(
      "gitconfig",
      `[url "${pathToFileURL(home)}/hosted/"]\ninsteadOf = https://example.com/acme/\n[uploadpack]\nallowFilter = true\n`,
    );
    const env = {
      PATH: process.env.PATH,
      HOME: join(home, "user"),
      GIT_CONFIG_GLOBAL: join(home, "gitconfig"),
      GIT_ALLOW_PROTOCOL: "file",
      DO_NOT_TRACK: "1",
      DISABLE_TELEMETRY: "1",
    };
    const run = (folder: string, program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: join(home, folder), env, encoding: "utf8", stdio: "pipe" });
    const remove = (...paths: string[]) => {
      for (const path of paths) rmSync(join(home, path), { recursive: true, force: true });
    };

    const entries = Array.from({ length: REPOSITORIES }, (_, at) => {
      const names = Array.from({ length: OFFERED }, (_, own) => `s${at}-${own}`);
      makeRepository(
        join(home, `hosted/r${at}.git`),
        names.map((name) => inFolder(name, skill(name))),
      );
      return names.slice(0, TAKEN).map((name) => [name, entryOf(`r${at}`, name)] as const);
    }).flat();
    const lock = JSON.stringify({ version: 1, skills: Object.fromEntries(entries) });
    for (const folder of ["ours", "restored", "skills"]) write(`${folder}/skills-lock.json`, lock);
    const dependencies = entries.map(([name, { source }]) => `    - git: ${source}\n      path: skills/${name}\n`);
    write("apm/apm.yml", `name: a\nversion: 1.0.0\ntarget: codex\ndependencies:\n  apm:\n${dependencies.join("")}`);
    run("ours", process.execPath, CLI, "import");

    /** The time from no installed file to all of them. Each tool keeps its cache in the user's folder. */
    const time = (isCold: boolean, folder: string, program: string, ...args: string[]) => {
      remove(`${folder}/.agents`, `${folder}/apm_modules`);
      env.HOME = join(home, `user-of-${folder}`);
      if (isCold) remove(`user-of-${folder}`);
      write(`user-of-${folder}/.keep`, "");
      const taken = timeOnce(() => run(folder, program, ...args));
      assert.equal(readdirSync(join(home, folder, ".agents/skills")).length, entries.length);
      return taken;
    };
    const peers = [
      existsSync(SKILLS) && {
        name: "skills",
        time: (isCold: boolean) => time(isCold, "skills", NEWER_NODE, SKILLS, "experimental_install"),
      },
      APM && { name: "apm", time: (isCold: boolean) => time(isCold, "apm", APM, "install") },
    ].filter((peer) => typeof peer === "object");
    assert.ok(peers.length > 0, 'Run "npm run setup:hosts" for the skills CLI, or name apm in APM.');
    const ours = (isCold: boolean) =>
      ["ours", "restored"].map((folder) => time(isCold, folder, process.execPath, CLI, "install", "--frozen"));
    const [cold = [], warm = []] = [true, false].map((isCold) =>
      medians(() => [...ours(isCold), ...peers.map((peer) => peer.time(isCold))], 7),
    );
    for (const [at, { name }] of peers.entries()) {
      const rows = ["our lock", "skills-lock.json"].flatMap((lock, own) => [
        { name: `From ${lock}, with an empty cache`, ours: cold[own] ?? 0, peer: cold[2 + at] ?? 0, target: 2 },
        { name: `From ${lock}, with a warm cache`, ours: warm[own] ?? 0, peer: warm[2 + at] ?? 0, target: 5 },
      ]);
      printTable(`${entries.length} skills from ${REPOSITORIES} repositories`, name, rows);
    }

    const edits = Array.from({ length: VERSIONS - 1 }, (_, at) => {
      const [path, text] =
        at % 4
          ? ["SKILL.md", skill("long", at + 1)["SKILL.md"] ?? ""]
          : [`references/${at % 6}.md`, page(`${at}`, 100)];
      return inFolder("long", { [path]: text });
    });
    makeRepository(join(home, "hosted/long.git"), [inFolder("long", skill("long")), ...edits]);
    write("long/skills-lock.json", JSON.stringify({ version: 1, skills: { long: entryOf("long", "long") } }));
    write("peak.cjs", 'process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS));');
    const search = () => {
      remove("long/.agents", "user");
      env.HOME = join(home, "user");
      let output = "";
      const taken = timeOnce(() => {
        output = run("long", process.execPath, "--require", join(home, "peak.cjs"), CLI, "install");
      });
      return [taken, Number(/peak (\d+)/.exec(output)?.[1]) / 1000];
    };
    const [taken = 0, peak = 0] = medians(search, 5);
    console.log(
      `\nThe oldest of ${VERSIONS} versions is found in ${taken.toFixed(0)} ms, and Node peaks at ${peak.toFixed(0)} MB. The targets are 3000 and 200.`,
    );
  });
}
