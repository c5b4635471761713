import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createResourceVerifier, verifyFiles } from "capsift";
import { verifyDir } from "capsift/node";
import { capsift, codes, folderWith, ROOT, readJson, seeded } from "./support.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const HEAD = {
  adcap: "1.0",
  id: "a/b",
  version: "1.0.0",
  name: "B",
  summary: "B.",
  license: "MIT",
  publisher: { id: "a" },
};
const CONTENT = { "a.txt": "one", "bin/run": "two", "é/.empty": "" };
const FILES = Object.entries(CONTENT).map(([path, text]) => ({ path, sha256: sha256(text), size: text.length }));
const MANIFEST = JSON.stringify({ ...HEAD, files: FILES }, null, 2);

test("the example verifies", () => {
  const { status, stdout } = capsift(["verify", "examples/prose-tools"], { cwd: ROOT });
  assert.deepEqual([status, stdout], [0, "Verified: the folder matches its manifest.\n"]);
});

test("each difference is reported once, for a folder and for bytes", async (t) => {
  for (const [change, expected] of [
    [{ "SIGNATURE.json": "{}" }, []],
    [{ ".git/HEAD": "" }, ["verify/repository"]],
    [{ "a.txt": "One" }, ["verify/changed-file"]],
    [{ "a.txt": "longer" }, ["verify/changed-file"]],
    [{ "a.txt": undefined }, ["verify/missing-file"]],
    [{ "a.txt": undefined, "A.txt": "one" }, ["verify/missing-file"]],
    [{ "bin/.hidden": "", "node_modules/a": "" }, ["verify/extra-file", "verify/extra-file"]],
    [{ "capability.json": JSON.stringify(HEAD) }, ["verify/no-files"]],
    [{ "capability.json": "{" }, ["json/syntax"]],
  ]) {
    const files = Object.fromEntries(
      Object.entries({ ...CONTENT, "capability.json": MANIFEST, ...change }).filter(([, text]) => text !== undefined),
    );
    const report = verifyFiles(files, { rules: { "verify/changed-file": "off" } });
    assert.deepEqual([report.valid, codes(report)], [expected.every((code) => code === "verify/repository"), expected]);
    assert.deepEqual(codes(await verifyDir(folderWith(t, files))), expected);
  }
});

test("the executable bit counts where it is known", async (t) => {
  const files = { ...CONTENT, "capability.json": MANIFEST };
  const folder = folderWith(t, files);
  chmodSync(join(folder, "bin/run"), 0o755);
  assert.deepEqual(codes(await verifyDir(folder)), ["verify/executable-bit"]);
  assert.deepEqual(codes(verifyFiles(files, { executable: ["bin/run"] })), ["verify/executable-bit"]);
  assert.deepEqual(codes(verifyFiles(files)), []);
});

test("no link is followed out of the folder, and no pipe is opened", async (t) => {
  const outer = folderWith(t, {
    "c-other/a.txt": "one",
    "c-other/capability.json": MANIFEST,
    "c/capability.json": MANIFEST,
    "c/bin/run": "two",
    "c/é/.empty": "",
  });
  const folder = join(outer, "c");
  symlinkSync("../c-other/a.txt", join(folder, "a.txt"));
  symlinkSync("../c-other", join(folder, "more"));
  execFileSync("mkfifo", [join(folder, "pipe")]);
  const result = await verifyDir(folder, { write: true });
  assert.deepEqual([codes(result), result.written], [Array(3).fill("verify/unverifiable"), false]);

  rmSync(join(folder, "capability.json"));
  symlinkSync("../c-other/capability.json", join(folder, "capability.json"));
  const { status, stderr } = capsift(["verify", folder, "--write"]);
  assert.deepEqual([status, /leads out of the folder/.test(stderr)], [2, true]);
});

test("--write changes only the list, in the layout of the manifest", (t) => {
  const files = FILES.map((file) => (file.path === "bin/run" ? { ...file, executable: true } : file));
  for (const [indent, start, lineBreak] of [
    [2, "", "\n"],
    ["\t", "\ufeff", "\r\n"],
    [0, "", "\n"],
  ]) {
    const text = (manifest) =>
      start + JSON.stringify(manifest, null, indent).replaceAll("\n", lineBreak).replace('"B."', ' "B\\u002e"');
    for (const [before, after] of [
      [HEAD, { ...HEAD, files }],
      [
        { files: [FILES[0]], ...HEAD },
        { files, ...HEAD },
      ],
    ]) {
      const cwd = folderWith(t, { ...CONTENT, "capability.json": text(before), ".git/HEAD": "" });
      chmodSync(join(cwd, "bin/run"), 0o755);
      assert.match(capsift(["verify", "--write"], { cwd }).stdout, /Wrote "files" in capability.json. Verified/);
      assert.equal(readFileSync(join(cwd, "capability.json"), "utf8"), text(after));
      assert.match(capsift(["verify", "--write"], { cwd }).stdout, /Nothing was written. Verified/);
    }
  }
});

test("a large file is streamed, with progress, and can be cancelled", async (t) => {
  const folder = folderWith(t, { "capability.json": JSON.stringify(HEAD), big: "" });
  const size = 5 * 2 ** 20 + 1;
  truncateSync(join(folder, "big"), size);
  const seen = [];
  await verifyDir(folder, { write: true, onProgress: (progress) => seen.push(progress) });
  assert.deepEqual(readJson(folder, "capability.json").files, [
    { path: "big", sha256: sha256(Buffer.alloc(size)), size },
  ]);
  assert.ok(seen.length > 5 && seen.at(-1).bytesDone === seen.at(-1).bytesTotal);
  writeFileSync(join(folder, "new"), "a");
  await assert.rejects(verifyDir(folder, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("a download is checked in chunks of any size", () => {
  const random = seeded(6);
  const bytes = Buffer.from(Array.from({ length: 3 * 2 ** 20 }, () => random.below(256)));
  const resource = { sha256: sha256(bytes), size: bytes.length };
  const verifier = createResourceVerifier(resource);
  for (let start = 0, length = 0; start < bytes.length; start += length) {
    assert.match(verifier.finish().reason, /ends after/);
    length = random.pick([0, 1, 63, 64, 70_000, 1_500_000]);
    assert.ok(verifier.update(bytes.subarray(start, start + length)));
  }
  assert.deepEqual(verifier.finish(), { ok: true });
  assert.deepEqual([verifier.update(Buffer.from("x")), verifier.finish().ok], [false, false]);

  const other = createResourceVerifier(resource);
  other.update(Buffer.alloc(bytes.length));
  assert.match(other.finish().reason, /SHA-256/);
  assert.throws(() => createResourceVerifier({ sha256: "abc", size: 1 }), TypeError);
  assert.throws(() => createResourceVerifier({ sha256: resource.sha256 }), TypeError);
});
