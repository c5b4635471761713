// The fastest other validators, each on the schema alone and from text to verdict, and growth with size.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { validator as schemasafe } from "@exodus/schemasafe";
import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import formats from "ajv-formats";
import { Validator as Ata } from "ata-validator";
import { validate } from "capsift";
import { asText, capability, lock, samples } from "./documents.js";
import { race, timeToFirstVerdict } from "./measure.js";

type Check = (text: string) => boolean;

const schemaOf = (kind: string) => JSON.parse(readFileSync(`schemas/${kind}.schema.json`, "utf8"));

/** Ajv's code for one schema, written ahead of time. Returns its path. */
function precompile(kind: string): string {
  const ajv = new Ajv2020({ allErrors: true, strict: false, code: { source: true } });
  formats.default(ajv);
  const path = resolve(`target/bench/${kind}.cjs`);
  mkdirSync("target/bench", { recursive: true });
  writeFileSync(path, standalone.default(ajv, ajv.compile(schemaOf(kind))));
  return path;
}

const SCHEMA = 'JSON.parse(readFileSync("schemas/capability.schema.json", "utf8"))';
const SCHEMASAFE_OPTIONS = { mode: "spec", formatAssertion: true, isJSON: true };

/** `start` is a program that sets `valid` from `text`. */
const PEERS: { name: string; compile: (kind: string) => Check; start: () => string }[] = [
  {
    name: "Ajv, precompiled",
    compile(kind) {
      const check = createRequire(import.meta.url)(precompile(kind));
      return (text) => check(JSON.parse(text));
    },
    start: () => `const valid = (await import(${JSON.stringify(precompile("capability"))})).default(JSON.parse(text));`,
  },
  {
    name: "@exodus/schemasafe",
    compile(kind) {
      const check = schemasafe(schemaOf(kind), SCHEMASAFE_OPTIONS);
      return (text) => check(JSON.parse(text));
    },
    start: () => `const { validator } = await import("@exodus/schemasafe");
      const valid = validator(${SCHEMA}, ${JSON.stringify(SCHEMASAFE_OPTIONS)})(JSON.parse(text));`,
  },
  {
    name: "ata-validator, from text",
    compile(kind) {
      const ata = new Ata(schemaOf(kind));
      return (text) => ata.isValidJSON(text);
    },
    start: () => `const valid = new (await import("ata-validator")).Validator(${SCHEMA}).isValidJSON(text);`,
  },
];

export function benchmarkValidators(): void {
  const printRow = (name: string, ratios: number[]) =>
    console.log(`| ${name} | ${ratios.map((ratio) => ratio.toFixed(2)).join(" | ")} |`);
  const against = ([ours = 0, ...peers]: number[]) => peers.map((peer) => peer / ours);
  console.log(`\n| Times as fast as | ${PEERS.map(({ name }) => name).join(" | ")} |\n|---|---|---|---|`);
  for (const { name, kind, text } of samples()) {
    const checks = PEERS.map(({ compile }) => compile(kind));
    const faulty = text.replace(/"version": ?"\d+\.\d+\.\d+"/, '"version": "x"');
    for (const check of checks) assert.deepEqual([check(text), check(faulty)], [true, false]);
    printRow(name, against(race(() => validate(text), ...checks.map((check) => () => check(text)))));
  }
  printRow("Load and first check", against(timeToFirstVerdict(...PEERS.map(({ start }) => start()))));

  console.log("\n| At ten times the size | capsift takes | `JSON.parse` takes |\n|---|---|---|");
  for (const [name, ...pair] of [
    ["Capability, from 5,000 files", capability(5000), capability(50_000)],
    ["Lock, from 2,000 entries", lock(2000), lock(20_000)],
  ] as const) {
    const texts = pair.map(asText);
    const [a = 0, b = 0, c = 0, d = 0] = race(
      ...texts.map((text) => () => validate(text)),
      ...texts.map((text) => () => JSON.parse(text)),
    );
    console.log(`| ${name} | ${(b / a).toFixed(1)} times as long | ${(d / c).toFixed(1)} times as long |`);
  }
}
