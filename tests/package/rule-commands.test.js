// The examples of rules that only a command can show. The engine's tests run the others.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { listRules } from "capsift";
import { CLI, folderWith, ROOT } from "./support.js";

for (const { code, bad } of listRules().filter((rule) => rule.bad.text.startsWith("$ "))) {
  test(`the bad example of ${code}`, (t) => {
    const [commands, ...parts] = bad.text.split(/^==> (.*) <==\n/m);
    const files = parts.flatMap((part, at) => (at % 2 === 0 ? [[`work/${part}`, parts[at + 1]]] : []));
    const home = folderWith(t, {
      ...Object.fromEntries(files),
      "bin/capsift": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
      "node_modules/.keep": "",
    });
    mkdirSync(join(home, "work"), { recursive: true });
    chmodSync(join(home, "bin/capsift"), 0o755);
    symlinkSync(ROOT, join(home, "node_modules/capsift"));
    const env = { ...process.env, PATH: join(home, "bin") + delimiter + process.env.PATH };
    const script = commands.replace(/^\$ /gm, "");
    const { stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: join(home, "work"), env, encoding: "utf8" });
    assert.ok((stdout + stderr).includes(code), stdout + stderr);
  });
}
