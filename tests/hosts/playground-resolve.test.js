import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pinOf, projectOf } from "../package/locks.js";
import { capsift, folderWith, ROOT } from "../package/support.js";
import {
  asProblem,
  choose,
  download,
  editor,
  expectAccessible,
  expectText,
  expectVerdict,
  pack,
  paste,
  pick,
  press,
  problemsOn,
  settled,
  testsOf,
} from "./playground/page.js";

const resolve = testsOf("resolve");
const EXAMPLES = join(ROOT, "examples/resolve");
const REGISTRY = join(EXAMPLES, "registry");
const LOCK = "capabilities.lock.json";

const manifest = (id, more) => ({
  adcap: "1.0",
  id,
  version: "1.0.0",
  name: "Link",
  summary: "One link of a chain.",
  license: "MIT",
  publisher: { id: "acme" },
  ...more,
});

/** Holds the verdict, the problems and the lock to the command's, which writes into `cwd`. */
async function expectAsCommand(page, cwd, ...flags) {
  const { stdout, status } = capsift(
    ["resolve", "needs.json", "--registry", REGISTRY, "--format", "json", "--yes", ...flags],
    {
      cwd,
    },
  );
  const result = JSON.parse(stdout);
  await settled(page);
  assert.equal((await page.locator(".verdict").getAttribute("data-tone")) === "error", status !== 0);
  assert.deepEqual(await problemsOn(page), result.diagnostics.map(asProblem).sort());
  if (result.ok) assert.equal(await download(page, LOCK), readFileSync(join(cwd, LOCK), "utf8"));
  else assert.equal((await page.locator(".explanation p").allTextContents()).join("\n"), result.explanation);
}

resolve("gives the command line's result, and nothing of the example stays in the request", async (page, t) => {
  const copy = folderWith(t);
  for (const name of ["success", "fallback", "conflict"])
    cpSync(join(EXAMPLES, name, "needs.json"), join(copy, name, "needs.json"));

  await choose(page, "Example", "Held back by a lock");
  await pick(page, "Open a file as Requirements", join(copy, "success/needs.json"));
  await expectText(page, ".node", "acme/ocr1.3.0");
  await expectAsCommand(page, join(copy, "success"));

  await pick(page, "Open a folder as Registry", REGISTRY);
  await pick(page, "Open a file as Requirements", join(copy, "conflict/needs.json"));
  await expectAsCommand(page, join(copy, "conflict"));
  await expectAccessible(page);

  const cwd = join(copy, "fallback");
  await choose(page, "Example", "The newest that fit");
  await pick(page, "Open a file as Requirements", join(cwd, "needs.json"));
  await expectVerdict(page, "For win32-x64", "success");
  await expectText(page, ".node", "acme/ocr1.2.0");
  await pick(
    page,
    "Open a file as Registry",
    readdirSync(REGISTRY).map((name) => join(REGISTRY, name)),
  );
  await expectText(page, ".caption", "8 files");
  await expectAsCommand(page, cwd);

  // A host of one's own does go over the file's, and the page says so.
  await press(page, "Keep these versions");
  writeFileSync(join(cwd, "host.json"), '\uFEFF{\r\n"platform": "linux-x64"\r\n}');
  await pick(page, "Open a file as Host", join(cwd, "host.json"));
  await expectVerdict(page, "For linux-x64", "warning");
  await expectText(page, ".note", "name another platform");
  await expectAsCommand(page, cwd, "--host", "host.json");
  await press(page, "acme/ocr");
  await expectText(page, ".node", "acme/ocr1.3.0");
  await expectAsCommand(page, cwd, "--host", "host.json", "--upgrade", "acme/ocr");
});

resolve("refuses what the command line refuses, in an author's words and with its place", async (page, t) => {
  const cwd = folderWith(t, {
    "capability.json": JSON.stringify(manifest("acme/mine", { dependecies: { "acme/reports": "^1.0.0" } }), null, 2),
    "needs.json": '{ "dependencies": { "acme/reports": 1 } }',
    "range.json": '{ "dependencies": { "acme/reports": "^^" } }',
    "good.json": '{ "dependencies": {} }',
    "host.json": '{\n  "platform": 1 }',
  });
  for (const [name, field, ...args] of [
    ["capability.json", "Requirements", "capability.json"],
    ["needs.json", "Requirements", "needs.json"],
    ["range.json", "Requirements", "range.json"],
    ["host.json", "Host", "good.json", "--host", "host.json"],
  ]) {
    const { status, stderr } = capsift(["resolve", ...args, "--registry", REGISTRY], { cwd });
    assert.equal(status, 2);
    if (field === "Host") await pick(page, "Open a file as Requirements", join(cwd, "good.json"));
    await pick(page, `Open a file as ${field}`, join(cwd, name));
    await expectVerdict(page, "Nothing was resolved", "error");
    const [place] = /:\d+:\d+/.exec(stderr);
    assert.equal(
      await page.locator(".statement > code").first().innerText(),
      `${field.toLowerCase()} ${place.slice(1)}`,
    );
    assert.ok(stderr.includes(await page.locator(".statement span").first().innerText()), stderr);
    assert.doesNotMatch(stderr, /invalid type/);
    await page.locator(".cm-lintRange-error").first().waitFor();
  }

  await paste(page, "Registry", '[{ "id": ');
  await expectText(page, ".problem", /The file ends.*registry 1:/);
  await paste(page, "Requirements", "");
  await expectVerdict(page, "Nothing to resolve yet", "info");
});

resolve("a lock that does not hold can be upgraded, as its hint says", async (page) => {
  const lock = readFileSync(join(EXAMPLES, "success", LOCK), "utf8");
  await paste(page, "Last lock", lock.replace(/[0-9a-f]{64}/, "0".repeat(64)));
  await expectVerdict(page, "The lock does not hold", "error");
  await expectText(page, ".explanation", "upgrade it");
  await press(page, "Everything");
  await expectVerdict(page, "Resolved 3");
  assert.equal(await download(page, LOCK), lock);

  // The upgrade was for that lock, and must not wave the next one through.
  await paste(page, "Last lock", lock.replace(/[0-9a-f]{64}/, "1".repeat(64)));
  await expectVerdict(page, "The lock does not hold", "error");
});

resolve("a wide graph fits and zooms, warnings come first, and a small download is in bytes", async (page, _, home) => {
  const ids = Array.from({ length: 12 }, (_, n) => `acme/a-rather-long-name-${n}`);
  const [resource] = JSON.parse(readFileSync(join(REGISTRY, "ocr-1.3.0.json"), "utf8")).resources;
  const registry = ids.map((id, n) => manifest(id, n === 0 && { resources: [{ ...resource, size: 512 }] }));
  registry.push(manifest(ids[1], { version: "1.1.0", license: 5 }));
  const requirements = JSON.stringify({ dependencies: Object.fromEntries(ids.map((id) => [id, "^1.0.0"])) });
  await page.goto(
    `${home}#resolve/2/${pack(JSON.stringify({ requirements, host: "", registry: JSON.stringify(registry), lock: "" }))}`,
  );
  await expectVerdict(page, /Resolved 12 capabilities, with 1 warning/, "warning");
  await expectText(page, ".row", "512 bytes");

  const figure = page.getByRole("figure", { name: "Dependency graph" });
  assert.ok((await page.locator(".problem").first().boundingBox()).y < (await figure.boundingBox()).y);
  const isWhole = () =>
    figure.evaluate((box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight);
  assert.ok(await isWhole());
  await press(page, "Zoom in");
  assert.ok(!(await isWhole()));
  await press(page, "Fit the graph");
  assert.ok(await isWhole());

  const link = (n) => manifest(`acme/p${n}`, { dependencies: n < 99 ? { [`acme/p${n + 1}`]: "^1.0.0" } : {} });
  await paste(page, "Registry", JSON.stringify(Array.from({ length: 100 }, (_, n) => link(n))));
  await paste(page, "Requirements", JSON.stringify(link(0)));
  await expectText(page, "h3", "too many to draw 99");
  assert.equal(await editor(page, "Host").locator(".cm-placeholder").count(), 1);
});

resolve(
  "every picked manifest counts, a mistake in a pasted one has its line, and the versions are listed",
  async (page, t) => {
    const all = [
      manifest("acme/a", { dependencies: { "acme/b": "*", "acme/c": "*" } }),
      manifest("acme/b"),
      manifest("acme/c"),
    ];
    const names = ["capability.json", "b.json", "c.json"];
    const folder = folderWith(t, Object.fromEntries(names.map((name, at) => [name, JSON.stringify(all[at])])));
    await paste(page, "Requirements", '{ "dependencies": { "acme/a": "*" } }');
    await pick(
      page,
      "Open a file as Registry",
      names.map((name) => join(folder, name)),
    );
    await expectVerdict(page, "Resolved 3 capabilities");
    await expectText(page, ".section", /^Versions.*acme\/b 1\.0\.0/s);

    await press(page, "Close these files");
    const lines = (...manifests) => `[\n${manifests.map((one) => JSON.stringify(one)).join(",\n")}\n]`;
    await paste(page, "Registry", lines(all[0], all[1], { ...all[2], summary: 7 }));
    await expectText(page, ".problem", /summary.*registry 4:\d+/);
    await paste(page, "Registry", lines(...all, { ...all[2], id: undefined, ID: "acme/d" }));
    await expectVerdict(page, "Resolved 3 capabilities", "warning");
    await expectText(page, ".problem", /ID.*registry 5:\d+/s);
    await paste(page, "Registry", lines(...all, { ...all[2], version: "1.3" }));
    await expectText(page, ".problem", /"1\.3" is not a version.*registry 5:\d+/s);
  },
);

resolve("a lock that lacks a skill of the requirements is not green", async (page) => {
  const project = projectOf({ pdf: pinOf("pdf", 1) });
  await paste(page, "Requirements", project["capabilities.json"]);
  await expectVerdict(page, "1 skill not in the lock", "warning");
  await expectText(page, ".note", "lacks pdf");
  await paste(page, "Last lock", project[LOCK]);
  await expectVerdict(page, "Resolved 0", "success");
  assert.deepEqual(Object.keys(JSON.parse(await download(page, LOCK)).skills), ["pdf"]);
});
