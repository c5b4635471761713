// The samples of the manual, run as a reader would run them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { readConfig } from "capsift";
import { CLI, folderWith, ROOT } from "./support.js";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && page !== "docs/rules.md",
);
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** A repository with the examples, and capsift installed. */
function project(t) {
  const cwd = folderWith(t);
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/capsift"));
  spawnSync("git", ["init"], { cwd });
  return { cwd, encoding: "utf8" };
}

function assertWell({ status, stdout, stderr }, sample) {
  const expected = sample.includes("lock outdated") ? 1 : 0;
  assert.deepEqual([status, stderr], [expected, ""], `${sample}\n${stdout}${stderr}`);
  assert.doesNotMatch(stdout, /Nothing was offered|^\[\]|undefined/m, sample);
}

// The samples of the hosts' page need those hosts, and are run by their tests.
for (const page of PAGES.filter((page) => page !== "docs/hosts.md")) {
  const commands = blocks(page, "sh").flatMap((block) => block.match(/^npx capsift .*/gm) ?? []);
  const programs = blocks(page, "js");
  if (commands.length + programs.length === 0) continue;

  test(`the samples of ${page} work`, (t) => {
    const options = project(t);
    for (const program of programs) {
      assertWell(spawnSync(process.execPath, ["--input-type=module", "--eval", program], options), program);
    }
    for (const command of commands) {
      const script = command.replace("npx capsift", '"$0" "$1"');
      assertWell(spawnSync("sh", ["-c", script, process.execPath, CLI], options), command);
    }
  });
}

test("the sample configuration is valid", () => {
  assert.deepEqual(readConfig(blocks("docs/cli.md", "json")[0]).report.diagnostics, []);
});

test("the README's skill gets the findings that it shows", (t) => {
  const folder = "skills/tidy-receipts";
  const [skill] = blocks("README.md", "markdown");
  const cwd = folderWith(t, { [`${folder}/SKILL.md`]: skill, [`${folder}/references/rules.md`]: "" });
  const { stdout } = spawnSync(process.execPath, [CLI, "check"], { cwd, encoding: "utf8" });
  assert.equal(stdout, blocks("README.md", "text")[0]);
});

for (const page of ["README.md", "docs/tools.md"]) {
  test(`${page} shows what its guard really tells a model`, (t) => {
    const program = blocks(page, "js").find((code) => code.includes("formatForModel"));
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "--eval", program], project(t));
    const told = stdout.match(/^- .*/gm);
    assert.deepEqual(
      told.filter((line) => read(page).includes(line)),
      told,
    );
  });
}

test("each link leads to a file, and to a heading in it", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    const prose = read(page).replace(/^```.*?^```/gms, "");
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (anchor)
        assert.ok(
          read(target)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor),
          `${page}: ${link}`,
        );
    }
  }
});
