// Seeded tools, a model that fills in whatever schema it is offered, and the laws of `toolsFor` and `accept`.

import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { checkTools, createToolGuard, formatForModel } from "../../dist/tools.js";
import { seeded } from "./support.js";

export const PROVIDERS = ["openai", "openai-strict", "anthropic", "gemini", "bedrock"];
const KEYS = ["path", "dryRun", "limit", "tags", "sort-by", "$filter", "page[size]", "type", "größe", "options"];
const SAMPLES = { "date-time": "2026-01-31T09:00:00Z", uri: "https://example.com/", email: "a@example.com" };

/** With `isExact`, only what every provider can be told in keywords, so that each call that a model makes is valid. */
export function seededTools(seed, count, isExact = false) {
  const { below, pick } = seeded(seed);
  const some = (items) => items.filter(() => below(2) === 0);
  const object = (depth, tag = {}) => {
    const keys = [...new Set(Array.from({ length: 1 + below(4) }, () => pick(KEYS)))];
    const properties = { ...tag, ...Object.fromEntries(keys.map((key) => [key, schema(depth + 1)])) };
    const required = [...Object.keys(tag), ...some(keys)];
    return { type: "object", properties, required, ...(below(2) && { additionalProperties: false }) };
  };
  const tagged = (depth) => ["a", "b"].map((kind) => object(depth, { kind: { const: kind } }));
  const leaves = [
    () => ({ type: "string", description: "Some text." }),
    () => ({ type: "integer", minimum: 1, maximum: 9 }),
    () => ({ type: "boolean", default: false }),
    () => ({ enum: ["up", "down"] }),
    () => ({ type: ["string", "null"] }),
    () => ({ anyOf: [{ type: "number" }, { type: "null" }], default: null }),
    () => ({ anyOf: [{ type: "string" }, { type: "null" }] }),
    () => ({ type: ["integer", "string"] }),
    () => ({ type: "string", format: "date-time" }),
    () => ({ $ref: "#/$defs/Page<Item>", description: "A page." }),
  ];
  const inexact = [
    () =>
      pick([true, {}, { type: "object" }, { type: "array" }, { type: "null" }, { const: 5 }, { enum: [1, "", null] }]),
    () => ({ type: "string", format: pick(["uri", "email"]), not: { const: "text" } }),
    () => ({ type: "string", pattern: pick(["^(?!x)", "^t"]), "x-widget": "box" }),
    () => ({ type: "number", exclusiveMinimum: 0, multipleOf: 2 }),
    () => ({ type: "object", additionalProperties: { type: "integer" }, propertyNames: { maxLength: 9 } }),
    () => ({ type: "array", prefixItems: [{ type: "string" }, { type: "integer" }] }),
    () => ({ $ref: "#/$defs/tree" }),
    () => ({ allOf: [{ $ref: "#/$defs/tree" }, { required: ["children"] }] }),
  ];
  const schema = (depth) => {
    const nested = [
      () => object(depth),
      () => ({ type: "array", items: schema(depth + 1), ...(!isExact && { uniqueItems: true }) }),
      () => ({ oneOf: tagged(depth) }),
      () => ({ anyOf: [object(depth), { type: "null" }] }),
    ];
    return pick([...leaves, ...(isExact ? [] : inexact), ...(depth < 3 ? [...nested, ...nested] : [])])();
  };
  const roots = [
    () => ({ anyOf: tagged(0) }),
    () => ({ allOf: [object(0), { properties: { extra: schema(2) } }] }),
    () => ({ ...object(0), oneOf: [{ required: ["path"] }, { required: ["limit"] }] }),
    () => ({ ...object(0), additionalProperties: { type: "string" } }),
  ];
  const $defs = {
    "Page<Item>": { type: "object", properties: { size: { type: "integer" } } },
    tree: { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/tree" } } } },
  };
  const withDefinitions = (root) => (JSON.stringify(root).includes("$ref") ? { ...root, $defs } : root);
  return Array.from({ length: count }, (_, n) => ({
    name: `${pick(["read", "files.read", "files/read", "9 lives", "x".repeat(130)])}_${n}`,
    description: "Does a thing.",
    inputSchema: withDefinitions(isExact || below(3) ? object(0) : pick(roots)()),
  }));
}

/** The name and the schema of each tool, in whatever layout. */
export function partsOf(tools) {
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? [tool.function ?? tool.toolSpec ?? tool])
    .map((tool) => ({
      ...tool,
      schema: tool.parameters ??
        tool.parametersJsonSchema ??
        tool.input_schema ??
        tool.inputSchema?.json ?? { type: "object" },
    }));
}

/** A value that fits the structure of a schema, as a model that reads little of the description would make it. */
function fill(schema, root, random, depth = 0) {
  const { below, pick } = random;
  const inner = (next) => fill(next, root, random, depth + 1);
  if (schema.nullable && below(3) === 0) return null;
  if (schema.$ref) return inner(root.$defs[decodeURIComponent(schema.$ref.split("/").at(-1))]);
  if (schema.enum || "const" in Object(schema)) return pick(schema.enum ?? [schema.const]);
  if (!schema.properties && (schema.anyOf ?? schema.oneOf ?? schema.allOf))
    return inner(pick(schema.anyOf ?? schema.oneOf ?? schema.allOf));
  const isSent = ([key]) => schema.required?.includes(key) || below(2) === 0;
  const members = () =>
    Object.entries(schema.properties ?? {})
      .filter(isSent)
      .map(([key, own]) => [key, inner(own)]);
  const make = {
    object: () => Object.fromEntries(members()),
    array: () => (depth > 6 ? [] : (schema.prefixItems ?? [schema.items ?? {}]).map(inner)),
    integer: () => schema.minimum ?? 2,
    number: () => schema.minimum ?? 2,
    boolean: () => true,
    null: () => null,
    string: () =>
      /JSON .*in a string/.test(schema.description)
        ? pick(["{}", "[]", '{"a":1}'])
        : (SAMPLES[schema.format ?? schema.description?.match(/^format: "(.*)"$/m)?.[1]] ?? "text"),
  };
  return make[pick([schema.type ?? "string"].flat())]();
}

const CALLS = {
  openai: (name, input) => ({ id: "1", type: "function", function: { name, arguments: JSON.stringify(input) } }),
  "openai-strict": (name, input) => ({ type: "function_call", call_id: "1", name, arguments: JSON.stringify(input) }),
  anthropic: (name, input) => ({ type: "tool_use", id: "1", name, input }),
  gemini: (name, args) => ({ functionCall: { id: "1", name, args } }),
  bedrock: (name, input) => ({ toolUse: { toolUseId: "1", name, input } }),
};

/** Returns what the model was told of each call that was refused, and how many were accepted. */
export function holdToLaws(tools, inspect = () => {}) {
  const [old, recent] = [Ajv, Ajv2020].map((Draft) => addFormats(new Draft({ strict: false, validateSchema: false })));
  const validators = tools.map(({ inputSchema }) =>
    (inputSchema.$schema?.includes("draft-07") ? old : recent).compile(inputSchema),
  );
  const [guard, random, outcome] = [createToolGuard(tools), seeded(7), { accepted: 0, refused: [] }];
  for (const provider of PROVIDERS) {
    const { tools: offered, changes } = guard.toolsFor(provider);
    assert.deepEqual(
      changes.filter(({ severity }) => severity !== "info"),
      [],
      provider,
    );
    assert.deepEqual(checkTools(offered, { providers: [provider] }), [], provider);
    const parts = partsOf(offered);
    assert.equal(new Set(parts.map(({ name }) => name)).size, tools.length);
    for (const [at, { name, schema, parameters }] of parts.entries()) {
      const original = tools[at];
      const isListed = changes.some(({ pointer }) => pointer.startsWith(`/${at}/inputSchema`));
      if (!isListed && (provider !== "gemini" || parameters)) assert.deepEqual(schema, original.inputSchema);
      assert.equal(
        changes.some(({ pointer }) => pointer === `/${at}/name`),
        name !== original.name,
      );
      inspect(provider, parts[at]);
      for (let round = 0; round < 6; round += 1) {
        const sent = fill(schema, schema, random);
        const { ok, input, report, ...rest } = guard.accept(CALLS[provider](name, sent));
        const story = () => `${provider} ${JSON.stringify({ sent, input, original })}`;
        assert.deepEqual([rest.name, rest.id], [original.name, "1"]);
        if (ok && !validators[at](input)) assert.fail(story());
        if (ok) outcome.accepted += 1;
        else outcome.refused.push(`${formatForModel(report)} ${story()}`);
      }
    }
  }
  return outcome;
}
