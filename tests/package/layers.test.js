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

test("each layer of the engine uses only those below it", () => {
  const files = sources("src", ".rs").filter(({ path }) => path !== "lib.rs");
  assertLayered(files, mayUse("src"), ({ path, layer, text }) => {
    // The boundary goes through the crate's public names. For any other layer those would hide what it uses.
    if (layer === "wasm") return [];
    const code = text.split("#[cfg(test)]")[0].replace(/^pub mod \w+ \{\n.*?^\}/gms, "");
    const depth = path.split(sep).length - Number(path.endsWith("mod.rs"));
    const climbsOut = code.includes("super::".repeat(depth)) ? ["the top of the crate"] : [];
    return [...climbsOut, ...[...code.matchAll(/\bcrate::(\w+|\{)/g)].map(([, name]) => name)];
  });
});

test("so does each layer of the package", () => {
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
