// The manual's links and lists. UPDATE_EXPECT=1 rewrites the lists that are generated.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as api from "capsift";
import * as node from "capsift/node";
import * as tools from "capsift/tools";
import semver from "semver";
import { code, HOST_TABLES } from "./host-tables.js";
import { GENERATED, PAGES, read } from "./manual.js";
import { capsift, ROOT, readJson } from "./support.js";

const listsIn = (page) => [...read(page).matchAll(GENERATED)].map(([, name]) => name);

/** Each gives its heading, and then its rows. */
const TABLES = {
  formats: () => [
    ["Kind", "Format", "Example of a path"],
    ...api
      .listFormats()
      .map(({ kind, title, path }) => [code(kind), title, code(path)])
      .sort(),
  ],
  ...HOST_TABLES,
};

/** A list is one of the tables, or is named after the command that prints it. */
function generate(name) {
  if (name in TABLES) {
    const [heading, ...rows] = TABLES[name]().map((cells) => `| ${cells.join(" | ")} |\n`);
    return `\n${heading}${heading.replace(/[^|\n]+/g, "---")}${rows.join("")}\n`;
  }
  assert.match(name, /^capsift (\w+ )?--help$/);
  const { status, stdout } = capsift(name.split(" ").slice(1));
  assert.equal(status, 0, name);
  return `\`\`\`text\n${stdout}\`\`\`\n`;
}

for (const page of PAGES.filter((page) => listsIn(page).length > 0)) {
  test(`the generated lists of ${page} are current`, () => {
    const current = read(page).replace(GENERATED, (_, name) => generate(name));
    if (process.env.UPDATE_EXPECT) writeFileSync(join(ROOT, page), current);
    assert.equal(read(page), current, `${page} is out of date. Run this test with UPDATE_EXPECT=1.`);
  });
}

test("each command has its options in the manual", () => {
  const commands = capsift(["--help"]).stdout.match(/(?<=^ {2})\w+/gm);
  const expected = ["capsift --help", ...commands.map((command) => `capsift ${command} --help`)];
  assert.deepEqual(listsIn("docs/cli.md").sort(), expected.sort());
});

test("each format is listed and explained", () => {
  assert.deepEqual(listsIn("docs/formats.md"), ["formats", "servers of hosts"]);
  const prose = read("docs/formats.md").replace(GENERATED, "");
  const unexplained = api.listKinds().filter((kind) => !prose.includes(`\`${kind}\``));
  assert.deepEqual(unexplained, []);
});

test("the README names the versions of Node that the build and the package need", () => {
  const stated = read("README.md").matchAll(/Node (\S+) or later \(on Node 22, from (\S+)\)/g);
  const [toBuild, toRun] = [...stated].map(([, oldest, newer]) => `^${oldest} || >=${newer}`);
  assert.equal(toRun, readJson(ROOT, "package.json").engines.node);
  for (const lock of ["package-lock.json", "www/package-lock.json"]) {
    for (const [path, { engines, dev, optional }] of Object.entries(readJson(ROOT, lock).packages)) {
      const range = dev || lock.startsWith("www/") ? toBuild : toRun;
      const oldest = range.split("||").map((part) => semver.minVersion(part));
      assert.ok(optional || oldest.every((version) => semver.satisfies(version, engines?.node ?? "*")), path);
    }
  }
});

test("each page is in the README's table", () => {
  const listed = read("README.md").match(/(?<=^\| \[.*?\]\()[^)]+/gm);
  const absent = PAGES.filter((page) => page !== "README.md" && !listed.includes(page));
  assert.deepEqual(absent, []);
});

test("each export is in the manual", () => {
  const manual = PAGES.map(read).join("");
  const names = [api, node, tools].flatMap(Object.keys);
  const absent = names.filter((name) => !new RegExp(`\`(new )?${name}[\`(]`).test(manual));
  assert.deepEqual(absent, []);
});

test("each rule that the manual names exists", () => {
  const codes = api.listRules().map(({ code }) => code);
  const families = new Set(codes.map((code) => code.split("/")[0]));
  const named = PAGES.flatMap((page) => read(page).match(/(?<=`)[a-z-]+\/[a-z-]+(?=`)/g) ?? []);
  const unknown = named.filter((name) => families.has(name.split("/")[0]) && !codes.includes(name));
  assert.deepEqual(unknown, []);
});

test("each link leads to a file, and to a heading in it", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");
  const anchorsOf = (page) =>
    proseOf(page)
      .match(/^#+ .*/gm)
      .map(anchorOf);
  for (const page of [...PAGES, "CHANGELOG.md"]) {
    for (const [link, file, anchor] of proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
  }
});
