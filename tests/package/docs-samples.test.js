// The samples of the manual, run as a reader would run them: in order, in one project for each page.
//
// - `console`: each "$ command" must print the lines below it, in which "…" stands for any text.
// - `js`: it must print its comments that have a line to themselves, or else the `text` block after it.
// - `sh`: each line must print what docs-expectations.js says.
// - A block with `file=PATH` after its language is saved there.
//
// Any other block fails, unless docs-expectations.js says why it is not run.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { parse as parseYaml } from "yaml";
import { FAILING, FILES, NOT_RUN, OUTPUTS, SETTINGS } from "./docs-expectations.js";
import { blocksOf, PAGES } from "./manual.js";
import { CLI, folderWith, ROOT, readJson } from "./support.js";

/** The real npx is slow to start, and could go to the network. */
const NPX = `npx() {
  while [ "$1" = --no ] || [ "$1" = -- ]; do shift; done
  [ "$1" = capsift ] && shift && "$NODE" "$CLI" "$@"
}`;

const excuseFor = (page, { text }) => NOT_RUN.find((entry) => entry.page === page && text.includes(entry.words));

/** An empty repository with capsift installed. */
function projectFor(t) {
  const folder = folderWith(t);
  const env = {
    // A hook of git sets variables that would lead to the project's own repository.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
    NODE: process.execPath,
    CLI,
    NO_COLOR: "1",
    CAPSIFT_CACHE: folderWith(t),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ALLOW_PROTOCOL: "file",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${folder}/.git/hosted/.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://github.com/",
  };
  const run = (program, ...args) => spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  const shell = (script) => run("sh", "-ec", `${NPX}\n${script}`);
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };

  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/capsift"));
  assert.equal(shell("git init && git config user.name test && git config user.email test@example.com").status, 0);
  return { folder, run, shell, write };
}

function assertPrints({ status, stdout, stderr }, pattern, sample) {
  const message = `${sample}\nexited with ${status}, and printed:\n${stdout}${stderr}`;
  assert.deepEqual([status, stderr], [FAILING.includes(sample) ? 1 : 0, ""], message);
  assert.match(stdout, pattern, message);
}

function patternOf(shown) {
  const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${literal.replace(/…\n?/g, ".*")}$`, "s");
}

const RUNNERS = {
  console({ shell }, text) {
    assert.match(text, /^\$ /);
    for (const step of text.split(/^\$ /m).slice(1)) {
      const [, command, shown] = /(.*)\n([\s\S]*)/.exec(step);
      assertPrints(shell(`${command} 2>&1`), patternOf(shown), command);
    }
  },
  sh({ shell }, text) {
    const lines = text.trimEnd().split("\n");
    for (const command of lines.map((line) => line.replace(/ +# .*/, ""))) {
      assert.ok(Object.hasOwn(OUTPUTS, command), `docs-expectations.js does not say what this prints: ${command}`);
      assertPrints(shell(command), OUTPUTS[command], command);
    }
  },
  js({ run }, text, output) {
    const shown = output ?? text.match(/(?<=^\/\/ ).*\n/gm)?.join("");
    assert.ok(shown, `This does not show what it prints:\n${text}`);
    assertPrints(run(process.execPath, "--input-type=module", "--eval", text), patternOf(shown), text);
  },
};

/** The blocks to run. A `text` block after a program is that program's `output`. */
function samplesOf(page) {
  const blocks = blocksOf(page);
  const isOutput = (index) => blocks[index]?.language === "text" && blocks[index - 1]?.language === "js";
  return blocks
    .map((block, index) => ({ ...block, output: isOutput(index + 1) ? blocks[index + 1].text : undefined }))
    .filter((block, index) => !isOutput(index) && !excuseFor(page, block));
}

for (const page of PAGES.filter((page) => samplesOf(page).length > 0)) {
  test(`the samples of ${page} do what it shows`, (t) => {
    const project = projectFor(t);
    const settings = new Map(Object.entries(SETTINGS[page] ?? {}));
    for (const { language, file, text, output } of samplesOf(page)) {
      const examples = join(project.folder, "examples");
      if (text.includes("examples") && !existsSync(examples))
        cpSync(join(ROOT, "examples"), examples, { recursive: true });
      for (const [words, prepare] of settings) {
        if (text.includes(words) && settings.delete(words)) prepare(project);
      }
      if (file) {
        project.write(file, text);
        FILES[file]?.(text);
      } else {
        assert.ok(Object.hasOwn(RUNNERS, language), `This is neither run nor listed in NOT_RUN:\n${text}`);
        RUNNERS[language](project, text, output);
      }
    }
    assert.deepEqual([...settings.keys()], [], "No block has these words.");
  });
}

test("each expectation is of a command in the manual", () => {
  const lines = PAGES.flatMap(samplesOf).flatMap(({ text }) => text.split("\n"));
  const commands = lines.map((line) => line.replace(/^\$ | +# .*/g, ""));
  const expected = [...Object.keys(OUTPUTS), ...FAILING];
  const unused = expected.filter((command) => !commands.includes(command));
  assert.deepEqual(unused, []);
});

test("each block that is not run is listed once, and is well formed", () => {
  const { scripts } = readJson(ROOT, "package.json");
  for (const { page, words, by } of NOT_RUN) {
    const blocks = blocksOf(page).filter(({ text }) => text.includes(words));
    assert.equal(blocks.length, 1, `${page}: ${words}`);
    if (by) assert.ok(existsSync(join(ROOT, "tests", by)), by);
    const [{ language, text }] = blocks;
    if (language === "json") assert.doesNotThrow(() => JSON.parse(text));
    if (language === "yaml") assert.doesNotThrow(() => parseYaml(text));
    if (language === "sh") assert.equal(spawnSync("sh", ["-nc", text]).status, 0, text);
    for (const [, name] of text.matchAll(/^npm (?:run |(?=start|test))(\S+)/gm)) assert.ok(name in scripts, name);
  }
});

test("the programs pass the type checker, and the types that are shown are the real ones", (t) => {
  const { run, write } = projectFor(t);
  const blocks = PAGES.flatMap(blocksOf);
  const textsIn = (wanted) => blocks.filter(({ language }) => language === wanted).map(({ text }) => text);
  for (const [index, text] of textsIn("js").entries()) write(`sample-${index}.mjs`, text);
  const sameAsReal = (name) =>
    `(real: Required<capsift.${name}>, shown: Required<${name}>): [typeof shown, typeof real] => [real, shown];`;
  const declared = textsIn("ts").join("");
  const comparisons = declared.match(/(?<=^interface )\w+/gm).map(sameAsReal);
  const imports = 'import type * as capsift from "capsift";\nimport type { Kind, Range } from "capsift";';
  write("types.mts", [imports, declared, ...comparisons].join("\n"));
  write("vite.d.ts", 'declare module "*?url" { const url: string; export default url; }');
  const compilerOptions = {
    strict: true,
    // A parameter in JavaScript has no type.
    noImplicitAny: false,
    checkJs: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "es2023",
    typeRoots: [join(ROOT, "node_modules/@types")],
    types: ["node"],
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions }));
  const { status, stdout } = run(join(ROOT, "node_modules/.bin/tsc"));
  assert.deepEqual([status, stdout], [0, ""]);
});
