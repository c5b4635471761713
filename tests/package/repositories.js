// Repositories of skills on this disk, which git takes for GitHub's, and projects that use them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { snapshot } from "./installing.js";
import { CLI, folderWith } from "./support.js";

/** A value is a text, `{ link }`, or null to remove what is there. A file that ends in .sh is executable. */
export function writeTree(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    rmSync(path, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "object") symlinkSync(content.link, path);
    else writeFileSync(path, content, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
}

export const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** What `snapshot` gives of a folder that has these files. */
export const asInstalled = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `${path.endsWith(".sh") ? "x" : "-"} ${text}`]),
  );

/** As the `skills` CLI takes it or, with a zero byte for `end`, its server. */
export function computedHash(files, end = "") {
  const hash = createHash("sha256");
  for (const path of Object.keys(files).sort((a, b) => a.localeCompare(b))) hash.update(path + end + files[path] + end);
  return hash.digest("hex");
}

export const skillsLock = (skills) => JSON.stringify({ version: 1, skills }, null, 2);
export const fromGitHub = (source, files, more) => ({
  source,
  sourceType: "github",
  computedHash: computedHash(files),
  ...more,
});

/** Git can reach nothing but this disk. With `filters`, its servers can leave files out, as GitHub's do. */
export function world(t, { program = CLI, filters = true } = {}) {
  const home = folderWith(t);
  const settings = [
    `[url "${pathToFileURL(home)}/hosted/"]\ninsteadOf = https://github.com/`,
    `[uploadpack]\nallowFilter = ${filters}`,
    "[user]\nname = test\nemail = test@example.com",
    "[init]\ndefaultBranch = main",
  ];
  writeTree(home, { gitconfig: `${settings.join("\n")}\n` });
  const env = {
    GIT_CONFIG_GLOBAL: join(home, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ALLOW_PROTOCOL: "file",
    CAPSIFT_CACHE: join(home, "cache"),
  };
  const spawn = (cwd, command, args, more, input) =>
    spawnSync(command, args, { cwd, input, encoding: "utf8", env: { ...process.env, ...env, ...more } });
  const words = (line) => (Array.isArray(line) ? line : line.split(" "));

  function folder(name, files = {}) {
    const root = join(home, name);
    mkdirSync(root, { recursive: true });
    writeTree(root, files);
    const git = (line, input) => {
      const { status, stdout, stderr } = spawn(root, "git", words(line), {}, input);
      assert.equal(status, 0, stdout + stderr);
      return stdout.trim();
    };
    const run = (line, more) => {
      const { status, stdout, stderr } = spawn(root, process.execPath, [program, ...words(line)], more);
      return { status, text: stdout + stderr };
    };
    const expect = (status, line, pattern = /^/, more = {}) => {
      const result = run(line, more);
      assert.equal(result.status, status, result.text);
      assert.match(result.text, pattern);
      return result.text;
    };
    return {
      root,
      git,
      run,
      expect,
      write: (changes) => writeTree(root, changes),
      files: (path = "") => snapshot(join(root, path)),
      /** As `expect`, and nothing in the folder may change. */
      unchanged(...args) {
        const before = snapshot(root);
        const text = expect(...args);
        assert.deepEqual(snapshot(root), before);
        return text;
      },
      commit(changes = {}, message = "Change") {
        writeTree(root, changes);
        git("init -q");
        git("add -A");
        git(["commit", "-q", "--allow-empty", "-m", message]);
        return git("rev-parse HEAD");
      },
    };
  }
  return {
    home,
    env,
    folder,
    /** What `OWNER/REPO` stands for. */
    hosted: (name) => folder(`hosted/${name}.git`),
    clone(from, name, ...flags) {
      from.git(["clone", "-q", ...flags, ".", join(home, name)]);
      return folder(name);
    },
    forgetCache: () => rmSync(env.CAPSIFT_CACHE, { recursive: true, force: true }),
  };
}

/** With these variables, git cannot be started. */
export const NO_GIT = { PATH: "/nowhere" };
