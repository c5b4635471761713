// Validation with every rule on, beside Ajv on the schema alone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { validate } from "capsift";
import { findNodeAtLocation, getNodeValue, parseTree } from "jsonc-parser";
import { asText, capability, lock, samples } from "./documents.js";
import { printTable, type Row, race, timeToFirstVerdict } from "./measure.js";

function compile(kind: string): ValidateFunction {
  const ajv = new Ajv2020({ allErrors: true, strict: false });
  formats.default(ajv);
  return ajv.compile(JSON.parse(readFileSync(`schemas/${kind}.schema.json`, "utf8")));
}

function validRows(asSource: (text: string) => string | Buffer, only: RegExp): Row[] {
  const chosen = samples().filter(({ name }) => only.test(name));
  return chosen.map(({ name, kind, text, target }) => {
    const [ajv, source] = [compile(kind), asSource(text)];
    assert.deepEqual(validate(source).diagnostics, []);
    assert.ok(ajv(JSON.parse(text)));
    const [ours = 0, peer = 0] = race(
      () => validate(source),
      () => ajv(JSON.parse(source.toString())),
    );
    return { name, ours, peer, target };
  });
}

function faultyRow(name: string, document: unknown, ajv: ValidateFunction): Row {
  const text = asText(document);
  const locate = () => {
    const tree = parseTree(text);
    assert.ok(tree);
    ajv(getNodeValue(tree));
    const steps = (pointer: string) =>
      pointer
        .split("/")
        .slice(1)
        .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
    return (ajv.errors ?? []).map((error) => findNodeAtLocation(tree, steps(error.instancePath))?.offset);
  };
  const mistakes = validate(text).diagnostics.length;
  assert.equal(locate().length, mistakes);
  const [ours = 0, peer = 0] = race(() => validate(text), locate);
  return { name: `${name}, ${mistakes} mistakes`, ours, peer, target: 1.5 };
}

function withMistakes(moreFiles: number) {
  const manifest = { ...capability(moreFiles), version: "1.4", stability: "experimantal" };
  manifest.tools[0].timeoutMs = "5000";
  for (let index = 250; index < moreFiles; index += 250) manifest.files[index].size = -1;
  return manifest;
}

function startRows(): Row[] {
  const ajv = `const ajv = new (await import("ajv/dist/2020.js")).Ajv2020({ allErrors: true, strict: false });
    (await import("ajv-formats")).default(ajv);
    const valid = ajv.validate(JSON.parse(readFileSync("schemas/capability.schema.json", "utf8")), JSON.parse(text));`;
  const skill =
    'const { valid } = (await import("capsift")).validate("---\\nname: a\\ndescription: Reads.\\n---\\nRead.");';
  const [ours = 0, peer = 0, ofSkill = 0] = timeToFirstVerdict(ajv, skill);
  return [
    { name: "Load and first check", ours, peer, target: 5 },
    { name: "The same, where capsift checks a skill", ours: ofSkill, peer },
  ];
}

export function benchmarkValidation(): void {
  const [capabilities, locks] = [compile("capability"), compile("skills-lock")];
  printTable("Valid, from a string", "`JSON.parse` + Ajv", validRows(String, /./));
  printTable("Valid, from bytes", "`JSON.parse` + Ajv", validRows(Buffer.from, /indented|varied/));

  const faultyLock = lock(2000);
  Object.values(faultyLock.skills).forEach((entry, index) => {
    if (index % 100 === 0) entry.version = "1.7";
  });
  printTable("Mistakes to locate", "jsonc-parser + Ajv", [
    faultyRow("Capability", withMistakes(0), capabilities),
    faultyRow("Capability of 5,000 files", withMistakes(5000), capabilities),
    faultyRow("Lock of 2,000 entries", faultyLock, locks),
  ]);

  printTable("A new process", "Ajv", startRows());
}
