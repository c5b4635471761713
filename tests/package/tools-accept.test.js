// The layouts of tools and calls, and what `accept` repairs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkTools, createToolGuard, formatForModel } from "capsift/tools";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { codes } from "./support.js";

const [string, number] = [{ type: "string" }, { type: "number" }];
const object = (properties, more) => ({ type: "object", properties, ...more });
const schema = object(
  {
    path: string,
    dryRun: { type: "boolean" },
    limit: number,
    id: number,
    order: { enum: ["name", "in_progress", "mb"] },
    edits: { type: "array", items: object({ oldText: string, line: number }) },
    env: object({ homeDir: string }, { additionalProperties: string }),
  },
  { required: ["path"] },
);
const guard = createToolGuard([
  { name: "edit", inputSchema: schema },
  { name: "ping", inputSchema: { properties: {} } },
]);
const accept = (text, options) => guard.accept({ name: "edit", arguments: text }, options);

test("tools are read in each layout, and a problem points into it", () => {
  const name = "edit";
  for (const [layout, pointer] of [
    [(inputSchema) => ({ jsonrpc: "2.0", result: { tools: [{ name, inputSchema }] } }), "/result/tools/0/inputSchema"],
    [(parameters) => [{ type: "function", function: { name, parameters } }], "/0/function/parameters"],
    [(parameters) => [{ type: "function", name, parameters }], "/0/parameters"],
    [(parameters) => ({ functions: [{ name, parameters }] }), "/functions/0/parameters"],
    [(input_schema) => [{ name, input_schema }], "/0/input_schema"],
    [(parameters) => [{ functionDeclarations: [{ name, parameters }] }], "/0/functionDeclarations/0/parameters"],
    [
      (parametersJsonSchema) => ({ functionDeclarations: [{ name, parametersJsonSchema }] }),
      "/functionDeclarations/0/parametersJsonSchema",
    ],
    [
      (json) => ({ toolConfig: { tools: [{ toolSpec: { name, inputSchema: { json } } }, { cachePoint: {} }] } }),
      "/toolConfig/tools/0/toolSpec/inputSchema/json",
    ],
    [(inputSchema) => ({ edit: { inputSchema, execute() {} } }), "/edit/inputSchema"],
  ]) {
    const own = createToolGuard(layout(schema));
    assert.deepEqual(
      [own.problems, own.checkInput(name, { path: "a" }).valid, own.checkInput(name, {}).valid],
      [[], true, false],
    );
    assert.deepEqual(
      createToolGuard(layout({ type: "int" })).problems.map((one) => one.pointer),
      [`${pointer}/type`],
    );
  }
});

test("Gemini's capitals and quoted numbers mean what they do there, and no parameters means no arguments", () => {
  const floors = { type: "ARRAY", maxItems: "1", nullable: true, items: { type: "INTEGER", enum: ["1", "2"] } };
  const own = createToolGuard({
    functionDeclarations: [{ name: "a", parameters: { type: "OBJECT", properties: { floors } } }, { name: "b" }],
  });
  const verdicts = [[1], null, [3], [1, 2]].map((floors) => own.checkInput("a", { floors }).valid);
  assert.deepEqual(
    [...verdicts, own.checkInput("b").valid, own.checkInput("b", { a: 1 }).valid],
    [true, true, false, false, true, false],
  );
});

test("a schema is JSON Schema or gives one, and any other refuses every call", () => {
  const shape = { path: z.string(), limit: z.number().default(5) };
  for (const inputSchema of [z.object(shape), z.toJSONSchema(z.object(shape), { io: "input" })]) {
    const own = createToolGuard([{ name: "a", inputSchema }]);
    assert.deepEqual([own.checkInput("a", { path: "b" }).valid, own.checkInput("a", { path: 1 }).valid], [true, false]);
  }
  for (const inputSchema of [
    shape,
    object(shape),
    z3.object({ path: z3.string() }),
    z.object({ at: z.date() }),
    { "~standard": { vendor: "other", validate() {} }, type: "object" },
    { path: string },
    { jsonSchema: schema },
    Promise.resolve(schema),
    new Map(),
    () => {},
    JSON.stringify(schema),
  ]) {
    const own = createToolGuard([{ name: "a", inputSchema }]);
    assert.deepEqual([own.problems.length, codes(own.accept({ name: "a" }).report)], [1, ["tool/faulty-schema"]]);
  }
});

test("one page of tools is not taken for all", () => {
  const page = createToolGuard({ tools: [{ name: "a", inputSchema: object({}) }], nextCursor: "2" });
  for (const found of [page.problems, page.toolsFor("openai").changes]) {
    assert.deepEqual(
      found.map(({ code, pointer }) => [code, pointer]),
      [["tool/partial-list", "/nextCursor"]],
    );
  }
  assert.equal(page.accept({ name: "a" }).ok, true);
  assert.match(formatForModel(page.accept({ name: "b" }).report), /one page/);
});

test("a call is read in each layout", () => {
  const [name, id, input, text] = ["edit", "7", { path: "a" }, '{"path":"a"}'];
  for (const call of [
    { jsonrpc: "2.0", id: 7, method: "tools/call", params: { name, arguments: input } },
    { id, type: "function", function: { name, arguments: text } },
    { type: "function_call", id: "item", call_id: id, name, arguments: text, status: "completed" },
    { type: "tool_use", id, name, input, caller: { type: "direct" } },
    { functionCall: { id, name, args: input } },
    { id, name, args: input },
    { toolUse: { toolUseId: id, name, input } },
    { type: "tool-call", toolCallId: id, toolName: name, input: text },
  ]) {
    const report = { kind: null, valid: true, diagnostics: [] };
    assert.deepEqual(guard.accept(call), { ok: true, name, id, input, repairs: [], report });
  }
  for (const nothing of ["", " ", null, undefined])
    assert.deepEqual(guard.accept({ name: "ping", arguments: nothing }, { repair: false }).input, {});
  for (const call of [
    {},
    { name: "ping", argumnets: { a: 1 } },
    { name: "edit", params: { name: "ping" } },
    { name: "ping", input: [] },
    { name: "ping", input: new Map() },
  ]) {
    assert.equal(guard.accept(call).ok, false, JSON.stringify(call));
  }
  for (const misuse of [undefined, "edit", [], Promise.resolve({})])
    assert.throws(() => guard.accept(misuse), TypeError);
});

test("a mistake with one reading is repaired, unless that is turned off", () => {
  for (const [text, more, count = 1] of [
    ['{"path":"a","limit":"5"}', { limit: 5 }],
    ['{"path":"a","dry_run":true}', { dryRun: true }],
    ['{"PATH":"a","Dry-Run":"true"}', { dryRun: true }, 3],
    ['{"path":"a","order":"In Progress"}', { order: "in_progress" }],
    ['{"path":"a","edits":"[{\\"old_text\\":\\"b\\",\\"line\\":\\"2\\"}]"}', { edits: [{ oldText: "b", line: 2 }] }, 3],
    ['"{\\"path\\":\\"a\\"}"', {}],
    ['{"path":"a",}', {}],
    ["{'path':'a',dryRun:True}", { dryRun: true }, 4],
    ['{"path":"a","path":"a"}', {}],
    ['```json\n{"path":"a"}\n```', {}],
    ['\ufeff{"path":"a"}', {}],
    ['{"path":"a\nb"}', { path: "a\nb" }],
    ['{"path":"\ud83d","limit":"5"}', { path: "\ud83d", limit: 5 }],
  ]) {
    const { input, repairs } = accept(text);
    assert.deepEqual([input, repairs.length], [{ path: "a", ...more }, count], text);
    assert.equal(accept(text, { repair: false }).ok, false, text);
  }
  assert.deepEqual(accept({ path: "a", dry_run: "true" }).repairs, [
    'Read the key "dry_run" as "dryRun" at /dry_run.',
    'Took "true" out of its quotes at /dryRun.',
  ]);
});

test("a number that JavaScript would change is refused", () => {
  const guard = createToolGuard([
    { name: "get", inputSchema: { type: "object", properties: { s: { type: "string" } } } },
  ]);
  const take = (text) => guard.accept({ type: "function", function: { name: "get", arguments: text } });
  for (const id of ["9007199254740993", "[-12345678901234567890]", "9.007199254740993e15", "9007199254740993,"]) {
    assert.equal(take(`{"id":${id}}`).ok, false, id);
    assert.equal(guard.checkInputText("get", `{"id":${id}}`).valid, false, id);
  }
  assert.match(
    take('{"id":9007199254740993}').report.diagnostics[0].message,
    /"id".*would be read as 9007199254740992/,
  );
  assert.equal(take('{"s":9007199254740993}').report.diagnostics.length, 1);
  for (const id of ["9007199254740992", "12345678901234567000", "1e300", "3.14159265358979323846"])
    assert.deepEqual(take(`{"id":${id}}`).input, { id: Number(id) });
});

test("a mistake with two readings, a loss, a cut and an unknown tool are not", () => {
  const refused = [
    '{"pth":"a"}',
    '{"path":5}',
    '{"path":"a","id":"12345678901234567890"}',
    '{"path":"a","limit":"007"}',
    '{"path":"a","limit":null}',
    '{"path":"a","dryRun":"yes"}',
    '{"path":"a","order":"-name"}',
    '{"path":"a","order":"nmae"}',
    '{"path":"a","order":"MB"}',
    '{"path":"a","_id":1}',
    '{"path":"a","edits":{"line":1}}',
    '{"path":"a","env":{"HOME_DIR":"b"}}',
    '{"path":"a","dry_run":true,"DryRun":false}',
    '{"path":"a","path":"b"}',
    '{"path":"C:\\users"}',
    '{"path":"a" /* or b */}',
    '{"path":"a","limit":"5"',
    '{"path":"a",',
    '{"path":"a\n',
    '{"path":"a"}{"path":"b"}',
    '{"path":"a","edits":"[{\\"line\\":1}"}',
  ].map((text) => ({ name: "edit", arguments: text }));
  const cut = [
    { name: "ping", arguments: "", status: "incomplete" },
    { functionCall: { name: "ping", willContinue: true } },
  ];
  for (const call of [...refused, ...cut, { name: "Edit", arguments: { path: "a" } }]) {
    const { report, ...rest } = guard.accept(call);
    assert.deepEqual(
      [rest, report.valid],
      [{ ok: false, name: call.name ?? "ping", repairs: [] }, false],
      JSON.stringify(call),
    );
  }
});

test("a key in another case is an error wherever it lies, however large the call", () => {
  const row = object({ dryRun: { type: "boolean" } });
  const wrong = { dry_run: true };
  for (const [inputSchema, value] of [
    [{ anyOf: [row, { type: "null" }] }, wrong],
    [{ additionalProperties: row }, { a: wrong }],
    [{ patternProperties: { "^a": row } }, { a: wrong }],
    [{ prefixItems: [string, row] }, ["a", wrong]],
    [{ ...row, patternProperties: { "^x-": {} } }, wrong],
    [{ items: row }, [...Array(30_000).fill({ other: 1 }), wrong]],
  ]) {
    const report = createToolGuard([{ name: "a", inputSchema }]).checkInput("a", value);
    assert.deepEqual([report.valid, codes(report)], [false, ["schema/misspelt-key"]]);
  }
  assert.equal(accept({ path: "a", dryRun: true, dry_run: false }).ok, true);
});

test("a key is held only to the branch that the call takes", () => {
  const [flag, text] = [z.boolean().optional(), z.string()];
  const branch = (kind, shape) => z.object({ kind: z.literal(kind), ...shape });
  const tagged = z.discriminatedUnion("kind", [
    branch("user", { data: z.object({ userId: text }) }),
    branch("raw", { data: z.record(text, text) }),
    branch("delete", { dryRun: flag }),
    branch("sync", { dry_run: flag }),
  ]);
  const untagged = z.union([z.object({ path: text, dryRun: flag }), z.object({ url: text, dry_run: flag })]);
  const conditional =
    JSON.parse(`{ "if": { "properties": { "kind": { "type": "string", "const": "a" } }, "required": ["kind"] },
    "then": { "properties": { "dryRun": {} } }, "else": { "properties": { "dry_run": {} } } }`);
  const raw = { kind: "raw", data: { user_id: "1" } };
  for (const [inputSchema, given, input = given] of [
    [tagged, raw],
    [tagged, { kind: "sync", dry_run: true }],
    [tagged, { kind: "delete", dry_run: true }, { kind: "delete", dryRun: true }],
    [
      z.object({ all: z.array(tagged) }),
      { all: [raw, { kind: "sync", dryRun: true }] },
      { all: [raw, { kind: "sync", dry_run: true }] },
    ],
    [untagged, { path: "a", dry_run: true }, { path: "a", dryRun: true }],
    [untagged, { url: "a", dry_run: true }],
    [conditional, { kind: "a", dry_run: true }, { kind: "a", dryRun: true }],
    [conditional, { kind: "b", dry_run: true }],
    [conditional, { dryRun: true }, { dry_run: true }],
  ]) {
    const call = createToolGuard([{ name: "a", inputSchema }]).accept({ name: "a", arguments: given });
    assert.deepEqual([call.input, call.report.diagnostics], [input, []], JSON.stringify(given));
  }
});

test("where the schema invites any key, only an argument is renamed", () => {
  for (const additionalProperties of [true, {}]) {
    const env = object({ HTTP_PROXY: string }, { additionalProperties });
    const own = createToolGuard([{ name: "a", inputSchema: object({ env, dryRun: {} }, { additionalProperties }) }]);
    const take = (input) => own.accept({ name: "a", input });
    assert.match(formatForModel(take({ env: { http_proxy: "b" } }).report), /"HTTP_PROXY"\?/);
    assert.deepEqual(take({ dry_run: true }).input, { dryRun: true });
  }
});

test("a key that is like the alias of an absent argument is an error, and one that only has more marks is not", () => {
  const own = createToolGuard([{ name: "a", inputSchema: object({ $dryRun: {}, "ids[]": {}, schema: {} }) }]);
  const isTaken = (key) => own.accept({ name: "a", input: { [key]: 1 } }).ok;
  assert.deepEqual(["_dry_run", "ids", "_dryRun", "$schema"].map(isTaken), [false, false, true, true]);
});

test("hundreds of repeats of a class of Unicode are matched as JavaScript matches them", () => {
  for (const pattern of ["^[\\p{L}\\p{N}]{1,512}$", "^[^\\p{C}]{1,1024}$", "^\\P{Lu}{0,600}$"]) {
    const own = createToolGuard([{ name: "a", inputSchema: object({ text: { pattern } }) }]);
    for (const text of ["a", "", "É٣", "a\u200b", "字".repeat(512), "字".repeat(1500), "字".repeat(500)])
      assert.equal(
        own.checkInput("a", { text }).valid,
        new RegExp(pattern, "u").test(text),
        `${pattern} ${text.length}`,
      );
  }
});

test("a whole message in the place of a call is named as that", () => {
  const { report } = guard.accept({ role: "assistant", tool_calls: [{ function: { name: "ping", arguments: "{}" } }] });
  assert.match(formatForModel(report), /names no tool.*whole message/);
});

test("a letter case that is the meaning, and a number that would change, are left to the model", () => {
  const own = createToolGuard([
    { name: "t", inputSchema: object({ "-C": number, unit: { enum: ["MiB", "Mbps", "High"] }, n: number }) },
  ]);
  const accept = (input) => own.accept({ name: "t", input });
  for (const input of [{ "-c": 1 }, { unit: "MBps" }, { unit: "Mib" }]) assert.equal(accept(input).ok, false);
  assert.deepEqual(accept({ unit: "high" }).input, { unit: "High" });
  for (const n of ["9007199254740993", "1e400"])
    assert.match(formatForModel(accept({ n }).report), /more digits than a number can hold/);
});

function inStrictMode(inputSchema) {
  const own = createToolGuard({ t: { inputSchema } });
  own.toolsFor("openai-strict");
  return (input) => own.accept({ id: "1", function: { name: "t", arguments: JSON.stringify(input) } }).input;
}

test("in strict mode, the types of a value tell which branch of a union it is", () => {
  const branches = [
    z.object({ id: z.string(), due: z.string().optional() }),
    z.object({ id: z.number(), due: z.string().nullish() }),
  ];
  const inputOf = inStrictMode(z.object({ u: z.union(branches) }));
  assert.deepEqual(inputOf({ u: { id: 1, due: "(absent)" } }), { u: { id: 1 } });
  assert.deepEqual(inputOf({ u: { id: 1, due: null } }), { u: { id: 1, due: null } });
  assert.deepEqual(inputOf({ u: { id: "a", due: null } }), { u: { id: "a" } });
});

test("in strict mode, faulty JSON in a string is refused, and is never taken for text", () => {
  const [ofRecord, ofAny] = [z.record(z.string(), z.string()), z.object({ v: z.unknown() })].map(inStrictMode);
  for (const text of ['{"a":"b', '{"a":"b",}', "a"]) assert.equal(ofRecord({ other_arguments: text }), undefined);
  assert.deepEqual(
    ['{"a":"b"}', ""].map((text) => ofRecord({ other_arguments: text })),
    [{ a: "b" }, {}],
  );
  assert.deepEqual(
    ['{"rows":[1,2', "[1]"].map((v) => ofAny({ v })),
    [undefined, { v: [1] }],
  );
});

test("a provider's own tool is no fault, and is never dropped in silence", () => {
  const now = { name: "now", description: "The time." };
  for (const [provider, tools] of [
    ["gemini", [{ functionDeclarations: [now], googleSearch: {} }]],
    ["gemini", [{ functionDeclarations: [now] }, { code_execution: {} }]],
    ["bedrock", [{ type: "function", ...now }, { systemTool: { name: "nova_grounding" } }]],
    ["openai", [{ type: "function", ...now }, { type: "web_search" }]],
    [
      "openai",
      [
        { type: "function", ...now },
        { type: "mcp", server_label: "a" },
      ],
    ],
    [
      "anthropic",
      [
        { ...now, input_schema: object({}) },
        { type: "web_search_20250305", name: "web_search" },
      ],
    ],
  ]) {
    assert.deepEqual([checkTools(tools, { providers: [provider] }), createToolGuard(tools).problems], [[], []]);
    const offer = createToolGuard(tools).toolsFor("gemini");
    assert.deepEqual(
      offer.changes.filter(({ severity }) => severity === "error").map(({ code }) => code),
      ["tool/left-out"],
    );
    assert.match(offer.changes.at(-1).message, /provider's own tool/);
    if (provider !== "anthropic")
      assert.deepEqual([offer.tools, offer.changes.length], [[{ functionDeclarations: [now] }], 1]);
  }
});
