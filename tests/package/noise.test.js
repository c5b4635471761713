// What a check says, and what it leaves unsaid.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillText } from "./installing.js";
import { capsift, folderWith, readJson } from "./support.js";

const BROKEN = "No frontmatter.\n";
const withKeys = (name, keys, body = "Do it.") => `---\nname: ${name}\ndescription: Does it.\n${keys}\n---\n${body}\n`;

function found(cwd, ...args) {
  const { reports } = JSON.parse(capsift(["check", "--format", "json", ...args], { cwd }).stdout);
  return reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map(({ severity, code }) => `${path} ${severity} ${code}`),
  );
}

test("copies that no host loads are one note, but for what they hide, and unless they are named", (t) => {
  const loaded = [
    "skills/docs",
    "skills/test/a",
    ".claude/skills/tests/b",
    "docs/.claude/skills/c",
    "docs/listed/d",
    "examples/e",
  ];
  const cwd = folderWith(t, {
    ...Object.fromEntries(loaded.map((folder) => [`${folder}/SKILL.md`, BROKEN])),
    ".claude-plugin/plugin.json": '{ "name": "a", "skills": ["./docs/listed"] }',
    "docs/de/skills/a/SKILL.md": withKeys("a", "licence: MIT"),
    "tests/fixtures/project/.claude/skills/a/SKILL.md": BROKEN,
    "tests/fixtures/hiding/SKILL.md": `${BROKEN}\u{e0041}\u{e0042}\u{e0043}`,
  });
  const all = found(cwd, "--fix");
  for (const folder of loaded)
    assert.ok(
      all.some((line) => line.startsWith(`${folder}/SKILL.md`)),
      folder,
    );
  assert.deepEqual(
    all.filter((line) => /^(tests|docs\/de|docs )/.test(line)),
    ["tests/fixtures/hiding/SKILL.md error text/hidden-text", "docs info file/not-entered"],
  );
  assert.match(
    capsift(["check"], { cwd }).stdout,
    /No host loads 3 files of skills or plugins in "docs" and 1 other folder/,
  );
  assert.match(
    found(cwd, ".", "tests/fixtures/project").join(),
    /project\/\.claude\/skills\/a\/SKILL\.md \w+ frontmatter\/missing/,
  );
});

test("a finding that repeats is drawn once, and a long report stays short", (t) => {
  const skills = Array.from({ length: 200 }, (_, at) => [
    `skills/s${at}/SKILL.md`,
    withKeys(`s${at}`, "tools: Read\nowner: me", `See [it](f${at}.md).`),
  ]);
  const cwd = folderWith(t, Object.fromEntries(skills));
  const { stdout } = capsift(["check"], { cwd });
  assert.equal(stdout.match(/warning\[agent-skill\/unknown-key\].*"tools".*"allowed-tools"/g).length, 1);
  assert.match(stdout, /^Found 200 times\. Also at skills\/s1\/SKILL\.md:4, .*, and 195 more$/m);
  assert.match(stdout, /^info\[agent-skill\/unknown-key\].*"owner"/m);
  const [shown, more] = [
    stdout.match(/warning\[body\/dead-reference\]/g),
    /^(\d+) more warnings of body\/dead/m.exec(stdout),
  ];
  assert.equal(shown.length + Number(more[1]), 200);
  assert.ok(stdout.split("\n").length < 100);
  assert.equal(capsift(["check", "--verbose"], { cwd }).stdout.match(/^warning\[/gm).length, 400);
});

test("rules by path, which a skill cannot use to quieten the safety pass", (t) => {
  const dead = (name) => skillText(name, "See [it](gone.md). A\u2060B");
  const lowered = (files, code, level) => ({ files, rules: { [code]: level } });
  const cwd = folderWith(t, {
    "capsift.config.json": JSON.stringify({
      rules: { "text/invisible-character": "off" },
      overrides: [
        lowered(["old/"], "body/dead-reference", "off"),
        lowered(["old/b/**"], "body/dead-reference", "error"),
      ],
    }),
    ...Object.fromEntries(
      ["old/a", "old/b", "new/c", "new/d"].map((folder) => [`${folder}/SKILL.md`, dead(folder.at(-1))]),
    ),
    "new/d/capsift.config.json": JSON.stringify({ overrides: [lowered(["*"], "text/invisible-character", "off")] }),
  });
  assert.deepEqual(found(cwd).sort(), [
    "new/c/SKILL.md warning body/dead-reference",
    "new/d/SKILL.md warning body/dead-reference",
    "new/d/SKILL.md warning text/invisible-character",
    "old/b/SKILL.md error body/dead-reference",
  ]);
  assert.deepEqual(found(cwd, "old/a/SKILL.md"), []);
  writeFileSync(
    join(cwd, "capsift.config.json"),
    JSON.stringify({ overrides: [lowered(["*"], "body/ded-reference", "off")] }),
  );
  assert.match(capsift(["check"], { cwd }).stderr, /Did you mean "body\/dead-reference"/);
});

test("a baseline takes effect as soon as it is written", (t) => {
  for (const config of [undefined, "{}", '\ufeff{\r\n\t"strict": true\r\n}\r\n']) {
    const cwd = folderWith(t, { "skills/a/SKILL.md": BROKEN, ...(config && { "capsift.config.json": config }) });
    assert.match(
      capsift(["check", "--write-baseline"], { cwd }).stdout,
      /capsift\.config\.json now names the baseline/,
    );
    assert.deepEqual(found(cwd), []);
    if (config?.includes("strict"))
      assert.equal(
        readFileSync(join(cwd, "capsift.config.json"), "utf8"),
        config.replace("true", 'true,\r\n\t"baseline": "capsift.baseline.json"'),
      );
    else assert.deepEqual(readJson(cwd, "capsift.config.json"), { baseline: "capsift.baseline.json" });
  }
});

test("a link that was checked out as a file", (t) => {
  for (const [path, target] of [
    [".claude/skills/a", "../../.agents/skills/a"],
    [".claude/skills", "../.agents/skills"],
    [".gemini/skills/a/SKILL.md", "../../../.agents/skills/a/SKILL.md"],
  ]) {
    const cwd = folderWith(t, { ".agents/skills/a/SKILL.md": skillText("a"), [path]: target });
    assert.deepEqual(found(cwd), [`${path} warning file/link`]);
  }
});

test("what a body says of prices, scripts, files that it makes and other skills", (t) => {
  const codesOf = (body) =>
    found(
      folderWith(t, {
        ".claude/skills/a/SKILL.md": skillText("a", body),
        ".claude/skills/a/go.sh": "#!/bin/sh\n# As /Users/robin/a\n",
        ".claude/skills/my-scan/SKILL.md": skillText("my-scan"),
      }),
    ).map((line) => line.split(" ")[2]);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: It is a host's variable.
  const script = "`${CLAUDE_SKILL_DIR}/go.sh`";
  for (const [body, ...expected] of [
    ["Say so if it costs more than $2 in all.", "body/not-an-argument"],
    ["It is $3 a week.", "body/not-an-argument"],
    ["Open the file $0 first."],
    [`Run ${script} now.`, "script/cannot-run"],
    [`Read ${script} now.`],
    ["It is in `~/.claude/skills/a/last.json`."],
    ["Use the `print` skill.", "body/missing-skill"],
    ["Use the `my-scan` skill."],
    ["Use the `print` skill if it is installed."],
  ])
    assert.deepEqual(codesOf(body), expected, body);
});

test("SARIF names a linked file where it is, in few enough words", (t) => {
  const cwd = folderWith(t, { "source/a/SKILL.md": withKeys("a", "licence: MIT"), ".claude/skills/.keep": "" });
  execFileSync("git", ["init", "-q"], { cwd });
  symlinkSync("../../source/a", join(cwd, ".claude/skills/a"));
  const [{ results, tool }] = JSON.parse(capsift(["check", ".claude", "--format", "sarif"], { cwd }).stdout).runs;
  assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, "source/a/SKILL.md");
  assert.ok(tool.driver.rules.every(({ fullDescription }) => fullDescription.text.length <= 1024));
});

test("a user's lock is held to git's own id of the folder", (t) => {
  const cwd = folderWith(t, {
    ".agents/skills/a/SKILL.md": skillText("a"),
    ".agents/skills/a/b/c.md": "C",
    ".agents/skills/a/b.md": "B",
  });
  writeFileSync(join(cwd, ".agents/skills/a/b0.sh"), "", { mode: 0o755 });
  const git = (line) => execFileSync("git", line.split(" "), { cwd, encoding: "utf8" }).trim();
  for (const line of ["init -q", "add -A"]) git(line);
  const entry = {
    source: "a/b",
    sourceType: "github",
    sourceUrl: "https://example.com/a/b.git",
    skillFolderHash: git("write-tree --prefix=.agents/skills/a"),
  };
  writeFileSync(join(cwd, ".agents/.skill-lock.json"), JSON.stringify({ version: 3, skills: { a: entry } }));
  const state = () =>
    JSON.parse(capsift(["lock", "verify", ".agents/.skill-lock.json", "--format", "json"], { cwd }).stdout).skills[0]
      .state;
  assert.equal(state(), "same");
  writeFileSync(join(cwd, ".agents/skills/a/b.md"), "Edited.");
  assert.equal(state(), "different");
});

test("an entry that does not say where its source is", (t) => {
  const codesOf = (entry) =>
    found(
      folderWith(t, {
        "skills-lock.json": JSON.stringify({ version: 1, skills: { a: { computedHash: "a".repeat(64), ...entry } } }),
      }),
    );
  for (const sourceType of ["git", "gitlab", "well-known"]) {
    assert.deepEqual(codesOf({ source: "acme/skills", sourceType }), [
      "skills-lock.json warning vercel-lock/incomplete-entry",
    ]);
    assert.deepEqual(codesOf({ source: "acme/skills", sourceType, sourceUrl: "https://example.com/a" }), []);
  }
});

test("the skills that a plugin's manifest leaves out are one note", (t) => {
  const skills = ["new/a", "old/b", "old/c"].map((folder) => [`skills/${folder}/SKILL.md`, skillText(folder.at(-1))]);
  const manifest = {
    name: "a",
    description: "A.",
    version: "1.0.0",
    author: { name: "A" },
    skills: ["./skills/new/a"],
  };
  const cwd = folderWith(t, { ...Object.fromEntries(skills), ".claude-plugin/plugin.json": JSON.stringify(manifest) });
  const { status, stdout } = capsift(["check", "--strict"], { cwd });
  assert.deepEqual([status, stdout.match(/^\w+\[.*\]/gm)], [0, ["info[agent-skill/not-found]"]]);
});
