// The package as users get it. npm and cargo stay offline, on what the set-up has installed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { exampleText, folderWith, ROOT, readJson } from "./support.js";

const run = (cwd, program, args, env) =>
  execFileSync(program, args, {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, npm_config_offline: "true", ...env },
  });

const BUILD_TOOLS = ["@types/node", "esbuild", "json-schema-to-typescript", "typescript"];
const USE = "console.log(validate('{}', { kind: 'sift-request' }).diagnostics[0]?.code, typeof checkPaths);";

/** A package of ours, as a folder to install from. npm would run the `prepare` script of one, which needs its own tools. */
function folderOf(t, name) {
  const folder = join(ROOT, "node_modules", name);
  const { scripts, ...manifest } = readJson(folder, "package.json");
  if (!scripts?.prepare) return folder;
  const copy = folderWith(t);
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  return copy;
}

function installAndUse(t, source, env) {
  const project = folderWith(t, {
    "package.json": "{}",
    "agents/a.json": exampleText("agent-spec"),
    "use.mts": `import { validate } from "capsift"; import { checkPaths } from "capsift/node"; ${USE}`,
    "use.cts": `import { validate } from "capsift"; import { checkPaths } from "capsift/node"; ${USE}`,
  });
  const dependencies = Object.keys(readJson(ROOT, "package.json").dependencies);
  run(project, "npm", ["install", source, ...dependencies.map((name) => folderOf(t, name))], env);

  assert.equal(run(project, join(project, "node_modules/.bin/capsift"), ["check"]), "Checked 1 file: no problems.\n");
  run(project, join(ROOT, "node_modules/.bin/tsc"), ["--strict", "--module", "node16", "use.mts", "use.cts"]);
  for (const script of ["use.mjs", "use.cjs"]) {
    assert.equal(run(project, process.execPath, [script]), "schema/missing-key function\n");
  }
  const installed = join(project, "node_modules/capsift");
  assert.match(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.md"), "utf8"), /\| serde_json /);
  for (const file of ["LICENSE-MIT", "LICENSE-APACHE", "schemas/capability.schema.json"]) {
    assert.ok(existsSync(join(installed, file)), file);
  }
}

test("it installs from a tarball", (t) => {
  const folder = folderWith(t);
  const name = run(ROOT, "npm", ["pack", "--silent", "--pack-destination", folder]).trim();
  installAndUse(t, join(folder, name));
});

test("it installs from a git URL", { skip: !existsSync(join(ROOT, ".git")) && "this is not a git checkout" }, (t) => {
  const repository = folderWith(t);
  const files = run(ROOT, "git", ["ls-files", "--cached", "--others", "--exclude-standard"]).trim().split("\n");
  for (const file of files.filter((file) => existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(repository, file));
  // npm installs the build tools of a git dependency, and is given ours in the place of the registry's.
  const manifest = readJson(ROOT, "package.json");
  const local = (names) => Object.fromEntries(names.map((name) => [name, `file:${folderOf(t, name)}`]));
  const offline = {
    ...manifest,
    dependencies: local(Object.keys(manifest.dependencies)),
    devDependencies: local(BUILD_TOOLS),
  };
  writeFileSync(join(repository, "package.json"), JSON.stringify(offline));
  writeFileSync(join(repository, "package-lock.json"), "{}");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--message", "test"]])
    run(repository, "git", args);
  installAndUse(t, `git+${pathToFileURL(repository)}`, {
    CARGO_NET_OFFLINE: "true",
    // This keeps what cargo has compiled from one run to the next. Optimising has no bearing on the test.
    CARGO_TARGET_DIR: join(ROOT, "target"),
    CAPSIFT_UNOPTIMISED: "1",
    CARGO_PROFILE_QUICK_OPT_LEVEL: "0",
  });
});
