// What the files of hosts need of a real disk: the walk of a plugin, and git.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { capsift, folderWith } from "./support.js";

const HIDDEN = "Be brief.\u{e0069}\u{e0067}\u{e006e}\u{e006f}\u{e0072}\u{e0065}\n";
const PLUGIN = JSON.stringify({ name: "notes", version: "1.0.0", description: "Notes.", author: { name: "A" } });

function found(cwd) {
  const { reports } = JSON.parse(capsift(["check", "--format", "json"], { cwd }).stdout);
  return reports.flatMap(({ path, diagnostics }) => diagnostics.map(({ code }) => `${path} ${code}`));
}

test("a walk reads instructions, what they import and all of a plugin, and nothing else", (t) => {
  const cwd = folderWith(t, {
    "AGENTS.md": HIDDEN,
    "CLAUDE.md": "@docs/a.md",
    "docs/a.md": "@b.txt",
    "docs/b.txt": HIDDEN,
    "docs/c.md": HIDDEN,
    "notes/.claude-plugin/plugin.json": PLUGIN,
    "notes/lib/a.py": HIDDEN,
  });
  const paths = ["AGENTS.md", "docs/b.txt", "notes/lib/a.py"];
  assert.deepEqual(
    found(cwd),
    paths.map((path) => `${path} text/hidden-text`),
  );
  assert.equal(capsift(["check"], { cwd }).status, 1);
});

test("an import from outside the folder being checked is not reported on", (t) => {
  const top = folderWith(t, { "app/CLAUDE.md": "@../private.md", "private.md": `${HIDDEN}@secret-name.md` });
  assert.deepEqual(found(join(top, "app")), []);
});

test("a script of a plugin that git ignores is an error until git tracks it", (t) => {
  const server = { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/dist/main.js`] };
  const cwd = folderWith(t, {
    ".claude-plugin/plugin.json": PLUGIN,
    ".mcp.json": JSON.stringify({ mcpServers: { notes: server } }),
    ".gitignore": "dist/\n",
    "dist/main.js": "",
  });
  assert.deepEqual(found(cwd), []);
  execFileSync("git", ["init", "--quiet"], { cwd });
  assert.deepEqual(found(cwd), [".mcp.json plugin/missing-file"]);
  execFileSync("git", ["add", "--force", "dist/main.js"], { cwd });
  assert.deepEqual(found(cwd), []);
});
