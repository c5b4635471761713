// Holds the code to the layers that docs/architecture.md draws.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support.js";

const manual = readFileSync(join(ROOT, "docs/architecture.md"), "utf8");

/** For each layer in the diagram of that name, itself and all that its arrows lead to. */
function mayUse(title) {
  const diagram = manual.match(new RegExp(`title: ${title}\\n[^\`]*`))[0];
  const arrows = [...diagram.matchAll(/^ +([\w &]+) --> ([\w &]+)$/gm)].map(([, ...ends]) =>
    ends.map((end) => end.split(" & ")),
  );
  const below = (layer) => [
    layer,
    ...arrows.filter(([from]) => from.includes(layer)).flatMap(([, to]) => to.flatMap(below)),
  ];
  return new Map(arrows.flat(2).map((layer) => [layer, new Set(below(layer))]));
}

function sources(folder, extension) {
  const paths = readdirSync(join(ROOT, folder), { recursive: true }).filter((path) => path.endsWith(extension));
  return paths.map((path) => ({
    path,
    layer: path.split(sep)[0],
    text: readFileSync(join(ROOT, folder, path), "utf8"),
  }));
}

function assertLayered(files, layers, usedBy) {
  assert.deepEqual([...new Set(files.map(({ layer }) => layer))].sort(), [...layers.keys()].sort());
  const breaches = files.flatMap((file) =>
    usedBy(file).flatMap((other) => (layers.get(file.layer).has(other) ? [] : `${file.path} uses ${other}`)),
  );
  assert.deepEqual(breaches, []);
}

/** Rust without its tests, comments and inline modules. */
const codeOf = (text) => text.split("#[cfg(test)]\nmod ")[0].replace(/^pub mod \w+ \{\n.*?^\}|^ *\/\/[^\n]*/gms, "");
const depthOf = (path) => path.split(sep).length - Number(path.endsWith("mod.rs"));

/** The names that follow a prefix in some Rust: `a` and `c` of `PREFIX{a::b, c}`. */
function namesAfter(prefix, code) {
  return [...code.matchAll(new RegExp(`(?<![:\\w])(?:${prefix})(\\w+|\\{[^;]*)`, "g"))].flatMap(([, rest]) => {
    while (/::\{[^{}]*\}/.test(rest)) rest = rest.replace(/::\{[^{}]*\}/, "");
    return rest.match(/(?<=^|[{,]\s*)\w+/g);
  });
}

/** For each file or folder at the top of a layer, the others that it uses. */
function modulesOf(layer) {
  const files = sources(join("src", layer), ".rs").filter(({ path }) => path !== "mod.rs");
  const moduleOf = ({ path }) => path.split(sep)[0].replace(".rs", "");
  const uses = new Map(files.map((file) => [moduleOf(file), new Set()]));
  const owners = new Map([...uses.keys()].map((name) => [name, name]));
  const top = readFileSync(join(ROOT, "src", layer, "mod.rs"), "utf8");
  for (const [, owner, names] of top.matchAll(/\buse (\w+)::([^;]*)/g)) {
    if (uses.has(owner)) for (const name of names.match(/\w+/g)) owners.set(name, owner);
  }
  for (const file of files) {
    const code = codeOf(file.text);
    const used = namesAfter(`crate::${layer}::|${"super::".repeat(depthOf(file.path))}`, code);
    // The list of formats is reached through methods of `Kind`, which need no import.
    if (layer === "formats" && /\.format\(\)|Kind::(all|ALL)\b/.test(code)) used.push("list");
    for (const name of used) {
      if (owners.has(name) && owners.get(name) !== moduleOf(file)) uses.get(moduleOf(file)).add(owners.get(name));
    }
  }
  return uses;
}

function cyclesIn(uses) {
  const [cycles, done] = [[], new Set()];
  function visit(name, way) {
    if (way.includes(name)) cycles.push([...way.slice(way.indexOf(name)), name].join(" > "));
    else if (!done.has(name)) for (const next of uses.get(name)) visit(next, [...way, name]);
    done.add(name);
  }
  for (const name of uses.keys()) visit(name, []);
  return cycles;
}

test("each layer of the engine uses only those below it", () => {
  const files = sources("src", ".rs").filter(({ path }) => path !== "lib.rs");
  assertLayered(files, mayUse("src"), ({ path, layer, text }) => {
    // The boundary goes through the crate's public names. For any other layer those would hide what it uses.
    if (layer === "wasm") return [];
    const code = codeOf(text);
    const climbsOut = code.includes("super::".repeat(depthOf(path))) ? ["the top of the crate"] : [];
    return [...climbsOut, ...[...code.matchAll(/\bcrate::(\w+|\{)/g)].map(([, name]) => name)];
  });
});

test("the modules of a layer use each other in no circle", () => {
  const cycles = [...mayUse("src").keys()].flatMap((layer) =>
    cyclesIn(modulesOf(layer)).map((cycle) => `${layer}: ${cycle}`),
  );
  assert.deepEqual(cycles, []);
});

test("each layer of the package uses only those below it", () => {
  assertLayered(sources("pkg", ".ts"), mayUse("pkg"), ({ path, text }) =>
    [...text.matchAll(/(?:from |import\(|import )"(\.[^"]*)"/g)].map(
      ([, target]) => relative(".", join(dirname(path), target)).split(sep)[0],
    ),
  );
});

test("only the layers that run in Node import from it", () => {
  const portable = sources("pkg", ".ts").filter(({ layer }) => layer === "api");
  assert.deepEqual(
    portable.filter(({ text }) => text.includes('"node:')),
    [],
  );
});
