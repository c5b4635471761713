import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { mutated, pathsIn } from "./mutations.js";

const OTHER_VALUES = [undefined, null, true, 0, -1, 2.5, 1e6, "", "7", "a b", [], [1], ["a", "a"], {}, { other: 1 }];

/** A value with every property, which is valid for most schemas. */
export function sampleOf(schema, root = schema) {
  if (schema.$ref) return sampleOf(root.$defs[schema.$ref.split("/").at(-1)], root);
  const [branch] = schema.anyOf ?? schema.oneOf ?? [];
  if (branch) return sampleOf(branch, root);
  if (schema.enum || "const" in schema) return schema.enum?.[0] ?? schema.const;
  const members = () => Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, sampleOf(inner, root)]);
  const make = {
    object: () => Object.fromEntries(members()),
    array: () => [sampleOf(schema.items ?? {}, root)],
    integer: () => schema.minimum ?? 1,
    number: () => schema.minimum ?? 1,
    boolean: () => true,
  };
  return make[[schema.type].flat()[0]]?.() ?? (schema.format === "uri" ? "https://example.com/" : "text");
}

/** Spoils each value of a sample call in each way, and counts the verdicts. */
export function compareWithAjv(guard, tools) {
  const verdicts = { true: 0, false: 0 };
  const [old, recent] = [Ajv, Ajv2020].map((Draft) => addFormats(new Draft({ strict: false })));
  for (const { name, inputSchema } of tools) {
    const isValid = (inputSchema.$schema?.includes("draft-07") ? old : recent).compile(inputSchema);
    const sample = sampleOf(inputSchema);
    for (const path of pathsIn(sample)) {
      for (const value of OTHER_VALUES) {
        const text = JSON.stringify(mutated(sample, path, (parent, key) => Object.assign(parent, { [key]: value })));
        const { valid, diagnostics } = guard.checkInputText(name, text);
        assert.equal(valid, isValid(JSON.parse(text)), `${name} ${text}`);
        const errors = diagnostics.filter(({ severity }) => severity === "error");
        // An object or a list in the place of a right one may be wrong in several ways.
        if (isValid(sample) && (value === null || typeof value !== "object")) {
          assert.equal(errors.length, Number(!valid), `${name} ${text} ${JSON.stringify(errors)}`);
        }
        assert.ok(!errors.some(({ code }) => code === "limit/steps"), `${name} ${text}`);
        verdicts[valid] += 1;
      }
    }
  }
  return verdicts;
}

/** Definitions from "0" on, each of which tries the next one twice. */
export function doubling(depth) {
  const twice = (n) => ({ $ref: `#/$defs/${n + 1}` });
  const levels = Array.from({ length: depth }, (_, n) => [n, { anyOf: [twice(n), twice(n)] }]);
  return Object.fromEntries([...levels, [depth, { required: ["absent"] }]]);
}
