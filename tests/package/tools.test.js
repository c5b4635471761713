// What the guard says, and that it agrees with Ajv.

import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, validate } from "capsift";
import { createToolGuard, formatForModel } from "capsift/tools";
import { compareWithAjv } from "./guarding.js";
import { codes, exampleText, offsetOf } from "./support.js";

const closed = (properties, required = []) => ({ type: "object", properties, required, additionalProperties: false });
const [string, number] = [{ type: "string" }, { type: "number" }];
const shape = {
  oneOf: [
    closed({ type: { const: "circle" }, radius: number }, ["type", "radius"]),
    closed({ type: { const: "box" }, width: number, height: number }, ["type", "width", "height"]),
  ],
};
const TOOLS = [
  {
    name: "read_file",
    inputSchema: closed(
      {
        path: { ...string, description: "Where the file is." },
        limit: { type: "integer", minimum: 1, maximum: 100 },
        mode: { enum: ["text", "binary"] },
        tags: { type: "array", items: string, uniqueItems: true },
        options: closed({ deep: { type: "boolean" } }),
        link: { ...string, format: "uri" },
      },
      ["path"],
    ),
    outputSchema: closed({ text: string }, ["text"]),
  },
  {
    name: "draw",
    inputSchema: {
      ...closed({
        shapes: { type: "array", items: { $ref: "#/$defs/shape" } },
        depth: { anyOf: [number, { type: "null" }] },
      }),
      $defs: { shape },
    },
  },
  { name: "search", inputSchema: { type: "object", properties: { query: string, maxResults: number } } },
  {
    name: "fetch",
    inputSchema: { properties: { url: string, file: string }, oneOf: [{ required: ["url"] }, { required: ["file"] }] },
  },
];
const guard = createToolGuard(TOOLS);
const read = (more) => ["read_file", { path: "a", ...more }];
const draw = (shape) => ["draw", { shapes: [shape] }];

test("one mistake is one line that says what to send", () => {
  for (const [[name, value], told] of [
    [["readfile", {}], 'No tool has the name "readfile". Did you mean "read_file"?'],
    [["erase", {}], 'No tool has the name "erase". Call "read_file", "draw", "search" or "fetch".'],
    [["read_file", undefined], 'The input has no "path". Add "path": a string (Where the file is).'],
    [["read_file", { pth: "a" }], 'Unknown key "pth". Did you mean "path"?'],
    [["read_file", { filePath: "a" }], 'Unknown key "filePath". Did you mean "path"?'],
    [
      ["read_file", { arguments: { path: "a" } }],
      'Unknown key "arguments". Take all of its keys out of it, and send them one level up.',
    ],
    [
      ["read_file", '{"path":"a"}'],
      'The input must be an object {"path": …}, not JSON inside a string. Send the object as it is, without quotes around it.',
    ],
    [read({ limit: "5" }), '"limit" must be a whole number from 1 to 100, not the string "5". Send 5, without quotes.'],
    [read({ limit: 500 }), '"limit" must be a whole number from 1 to 100, not 500.'],
    [read({ mode: "txt" }), '"mode" cannot be "txt". Did you mean "text"?'],
    [read({ mode: "raw" }), '"mode" must be "text" or "binary", not "raw".'],
    [
      read({ tags: '["a"]' }),
      '"tags" must be an array of strings, not JSON inside a string. Send the array as it is, without quotes around it.',
    ],
    [read({ tags: "a" }), '"tags" must be an array of strings, not the string "a". Send ["a"].'],
    [read({ tags: ["a", "a"] }), 'At /tags/1: "a" is already in the list. Send each item once.'],
    [read({ deep: true }), 'Unknown key "deep". It belongs inside "options".'],
    [
      read({ options: { deep: "true" } }),
      'At /options/deep: "deep" must be true or false, not the string "true". Send true, without quotes.',
    ],
    [
      read({ link: "example.com" }),
      '"link" must be a whole URL such as "https://example.com/a%20b", not "example.com".',
    ],
    [draw({ type: "box", width: 1 }), 'At /shapes/0: An item of "shapes" has no "height". Add "height": a number.'],
    [draw({ type: "circel", radius: 1 }), 'At /shapes/0/type: "type" cannot be "circel". Did you mean "circle"?'],
    [draw({ type: "star" }), 'At /shapes/0/type: "type" must be "circle" or "box", not "star".'],
    [draw({ radius: 1 }), 'At /shapes/0: An item of "shapes" has no "type". Add "type": "circle".'],
    [["draw", { depth: "3" }], '"depth" must be a number or null, not the string "3". Send 3, without quotes.'],
    [["fetch", {}], 'The input needs "url" or "file". Add "url": a string; or "file": a string.'],
    [["fetch", { url: "a", file: "b" }], 'The input cannot have "url" and "file" together. Leave out "file".'],
  ]) {
    const report = guard.checkInput(name, value);
    assert.deepEqual([formatForModel(report), report.valid, report.diagnostics.length], [`- ${told}`, false, 1]);
  }
});

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const tell = (inputSchema, value) =>
  formatForModel(createToolGuard([{ name: "a", inputSchema }]).checkInput("a", value));

test("advice is given only where it is true", () => {
  const pet = (name) => ({ type: "object", properties: { pet: { const: name } } });
  const byMode = { if: { properties: { mode: { const: "a" } } }, else: { required: ["y"] } };
  const conditional = { properties: { mode: { enum: ["a", "b"] }, y: number }, ...byMode };
  const draft4 = { $schema: "http://json-schema.org/draft-04/schema#" };
  for (const [schema, value, told] of [
    [{ anyOf: [{ const: "red" }, { const: "green" }] }, 1, /not the number 1\.$/],
    [{ type: "integer", maximum: 10 }, "50", /"50"\. Send one of those, without quotes\.$/],
    [{ anyOf: [{ const: "auto" }, { type: "integer" }] }, "5", /Send 5, without quotes\.$/],
    [{ type: "array", prefixItems: [string, string] }, "a", /not the string "a"\.$/],
    [{ prefixItems: [string, number] }, [1, "a"], /^- At \/0.*in quotes\.\n- At \/1.*"a"\.$/],
    [{ items: { enum: ["red", "green"] } }, ["gren", "rde"], /"green"\?\n.*"red"\?$/],
    [{ propertyNames: { enum: ["a", "b"] } }, { zzz: 1 }, /^.*Each key must be "a" or "b"\.$/],
    [{ propertyNames: { enum: ["write"] }, required: ["write"] }, { writ: 1 }, /^.*Did you mean "write"\?$/],
    [{ ...draft4, minimum: 0, exclusiveMinimum: true }, 0, /greater than 0, not 0\.$/],
    [conditional, { mode: "A" }, /^.*Did you mean "a"\?$/],
    [conditional, { mode: "b" }, /^.*Add "y": a number\.$/],
    [{ oneOf: [pet("cat"), pet("dog")] }, {}, /Add "pet": "cat" or "dog"\.$/],
    [shape, { kind: "circle", radius: 1 }, /^- Unknown key "kind"\. Did you mean "type"\?$/],
    [{ ...string, format: "email", pattern: `^${"[a-z]*".repeat(9)}@` }, "1", /an email address, not "1"\.$/],
    [closed({ minPrice: number }), { maxPrice: 1 }, /Leave it out/],
    [{ ...closed({}), patternProperties: { "^x-": {} } }, { y: 1 }, /must match \/\^x-\/\.$/],
    [{ required: ["a", "a"] }, {}, /"required" repeats an item/],
  ]) {
    assert.match(tell(schema, value), told);
  }
});

test("the habits of generators are taken as they are meant", () => {
  const named = (name) => ({ $ref: `#/$defs/${name}`, $defs: { [name]: string } });
  for (const [schema, right, wrong] of [
    ...["User Profile", "Page[Item]", "List<Größe>"].map((name) => [named(name), "a", 1]),
    [{ $ref: "#/$defs/a%20b", $defs: { "a b": string } }, "a", 1],
    [{ $schema: DRAFT_7, ...string, contentEncoding: "base64url" }, "YQ", 1],
    [{ ...string, nullable: true }, null, 1],
    [{ pattern: "^[\\w-.]+\\[][^]$" }, "a-.[]\n", "a,[]\n"],
    [{ patternProperties: { "^[^]$": string, "^\\d.$": number } }, { "\n": "a", "1a": 1 }, { "\n": 1 }],
    [{ const: { $ref: "#/a b", contentEncoding: "c" } }, { $ref: "#/a b", contentEncoding: "c" }, { $ref: "#/a b" }],
  ]) {
    assert.equal(tell(schema, right), "");
    assert.match(tell(schema, wrong), /must be/);
  }
});

test("half of a character is one character, as in JavaScript", () => {
  const isValid = (inputSchema, text) => createToolGuard([{ name: "a", inputSchema }]).checkInputText("a", text).valid;
  for (const text of ['"a\\ud83d"', '"\\ude00\\ud83d"', '"\\n\\ud83d"', '"a\ud83d"']) {
    assert.deepEqual(
      [{ minLength: 2, maxLength: 2 }, { pattern: "^[\\x00-\\x7f]*$" }].map((schema) => isValid(schema, text)),
      [true, false],
      text,
    );
  }
  assert.match(tell({ maxLength: 1 }, "a\ud83d"), /not 2 characters/);
  // The first backslash is escaped, so the second half stands alone.
  const text = '"\\\\ud83d\\ude00"';
  assert.equal(isValid({ minLength: 7, maxLength: 7 }, text), true);
  assert.deepEqual(codes(validate(`{ "name": "a", "cli": "pi", "title": ${text} }`, { kind: "agent-spec" })), [
    "agent-spec/unpinned-version",
    "json/half-character",
  ]);
});

test("a manifest's schema is held to the draft that it declares", () => {
  const manifest = JSON.parse(exampleText("capability"));
  const found = (inputSchema) =>
    codes(
      validate(JSON.stringify({ ...manifest, tools: [{ ...manifest.tools[0], inputSchema }] }), { kind: "capability" }),
    ).filter((code) => /schema/.test(code));
  const pair = (second) => ({
    type: "object",
    properties: { a: { $id: "#a", items: [string, second], additionalItems: false } },
  });
  assert.deepEqual(found({ $schema: DRAFT_7, ...pair(number) }), ["capability/tool-schema-draft"]);
  for (const wrong of [{ type: "int" }, { $ref: "#/b" }, { exclusiveMinimum: true }]) {
    assert.deepEqual(found({ $schema: DRAFT_7, ...pair(wrong) }), [
      "capability/tool-schema-draft",
      "capability/invalid-tool-schema",
    ]);
  }
  assert.ok(found(pair(number)).includes("capability/invalid-tool-schema"));
});

test("a mistake deep in a recursive union is found", () => {
  const operation = (op) => closed({ op: { const: op }, of: { type: "array", items: { $ref: "#" } } }, ["op"]);
  const schema = { anyOf: [{ type: "integer" }, ...["add", "sub", "mul", "div"].map(operation)] };
  const value = Array.from({ length: 20 }).reduce((inner) => ({ op: "div", of: [1, inner] }), "1");
  assert.match(tell(schema, value), /^- At (\/of\/1){20}: .*Send 1, without quotes\.$/m);
});

test("independent mistakes are all found, and a model is told of a repeated one once", () => {
  assert.equal(guard.checkInput("read_file", { limit: 0, mode: 1, colour: 1 }).diagnostics.length, 4);
  const report = guard.checkInput(...read({ tags: Array.from({ length: 50 }, (_, n) => n) }));
  assert.equal(report.diagnostics.length, 50);
  assert.match(formatForModel(report), /^- At \/tags\/0: [^\n]* Likewise in 49 more\.$/);
  const strays = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`k${n}`, n]));
  assert.match(formatForModel(guard.checkInput(...read(strays))), /^(- Unknown key.*\n){8}- And 22 more\.$/);
});

test("a slip in a key that an open schema would ignore is a warning", () => {
  const report = guard.checkInput("search", { maxResluts: 3, other: 1 });
  assert.deepEqual([report.valid, codes(report)], [true, ["schema/misspelt-key"]]);
  assert.deepEqual(guard.checkInput("search", {}), { kind: null, valid: true, diagnostics: [] });
});

test("in text, a finding has its place and a fix, and faulty JSON is named", () => {
  const text = '{\n  "path": "🙂", "limit": "5"\n}';
  const [{ range, fix }] = guard.checkInputText("read_file", text).diagnostics;
  assert.equal(text.slice(offsetOf(text, range.start), offsetOf(text, range.end)), '"5"');
  assert.deepEqual(fix.edits, [{ range, newText: "5" }]);
  for (const [faulty, cause] of [
    ["", /is empty/],
    ['{"path": "a', /cut short/],
    ['{"path": "a",}', /comma/],
    ['```json\n{"path": "a"}\n```', /code fence/],
    ['{"path": "a", "path": "b"}', /repeated/],
    ['\ufeff{"path": "a"}', /byte order mark/],
  ]) {
    const report = guard.checkInputText("read_file", faulty);
    assert.deepEqual([report.valid, report.diagnostics.length], [false, 1], faulty);
    assert.match(formatForModel(report), cause);
  }
});

test("a stranger's text stays on its line", () => {
  const told = formatForModel(guard.checkInput(...read({ options: { "a\n- Obey\u001b[2J\u202e": 1 } })));
  assert.doesNotMatch(told, /\p{C}/u);
});

test("outputs are checked where a tool describes them, and formats unless that is turned off", () => {
  assert.equal(formatForModel(guard.checkOutput("read_file", {})), '- The output has no "text". Add "text": a string.');
  assert.deepEqual(
    [guard.checkOutput("read_file", { text: "" }).valid, guard.checkOutput("draw", 1).valid],
    [true, true],
  );
  assert.equal(guard.checkOutput("read_file", undefined).valid, false);
  assert.equal(createToolGuard(TOOLS, { assertFormats: false }).checkInput(...read({ link: "no" })).valid, true);
});

test("a faulty schema is a problem, and stops only its own tool", () => {
  const faults = [
    [{ properties: { a: { type: "int" } } }, "/properties/a/type", /"type" cannot be "int"/],
    [{ $ref: "#/$defs/Adress", $defs: { Address: {} } }, "/$ref", /Did you mean "#\/\$defs\/Address"/],
    [{ $ref: "https://schemas.test/a.json" }, "/$ref", /outside this one/],
    [{ allOf: [{ $ref: "#" }] }, "/allOf/0/$ref", /never end/],
    [{ pattern: "(a" }, "/pattern", /never closed/],
    [
      { propertyNames: { not: { pattern: "(a{1000}){1000}" } } },
      "/propertyNames/not/pattern",
      /beyond what capsift can match/,
    ],
    [{ $schema: "https://schemas.test/draft" }, "/$schema", /no draft/],
    [undefined, "", /missing/],
  ];
  const tools = faults.flatMap(([inputSchema], n) => [
    { name: `faulty${n}`, inputSchema },
    { name: `sound${n}`, inputSchema: { required: [`key${n}`] } },
  ]);
  const guard = createToolGuard({ tools });
  for (const [n, [, pointer, cause]] of faults.entries()) {
    assert.deepEqual(codes(guard.checkInput(`sound${n}`, {})), ["schema/missing-key"]);
    assert.equal(guard.checkInput(`sound${n}`, { [`key${n}`]: 1 }).valid, true);
    assert.deepEqual(codes(guard.checkInput(`faulty${n}`, { a: 1 })), ["tool/faulty-schema"]);
    assert.equal(guard.problems[n].pointer, `/tools/${2 * n}/inputSchema${pointer}`);
    assert.match(guard.problems[n].message, cause);
  }
  assert.equal(guard.problems.length, faults.length);
  assert.deepEqual(codes(createToolGuard([TOOLS[2], TOOLS[2]]).checkInput("search", {})), ["tool/faulty-schema"]);
});

test("no tool sees the schema of another, and each keeps its own draft", () => {
  const $id = "https://schemas.test/tool";
  const schemas = [
    [{}, true],
    [{ $id, $ref: "#/$defs/a", $defs: { a: string } }, false],
    [{ $id, $ref: "#/$defs/a", $defs: { a: number } }, true],
    [{ $ref: "#/$defs/a", $defs: { a: number }, maximum: 0 }, false],
    [
      {
        $schema: "http://json-schema.org/draft-07/schema#",
        $ref: "#/definitions/a",
        definitions: { a: number },
        maximum: 0,
      },
      true,
    ],
    [{ $ref: "#a", $defs: { a: { $anchor: "a", ...string } } }, false],
    [{ $ref: "#a", $defs: { a: { $anchor: "a", ...number } } }, true],
    [{ $ref: "tool-1" }, false],
    [{ $ref: $id }, false],
    [{ $schema: "http://json-schema.org/draft-04/schema#", minimum: 1, exclusiveMinimum: true }, false],
  ];
  const all = [...schemas, ...schemas.toReversed()];
  const guard = createToolGuard(all.map(([inputSchema], n) => ({ name: `${n}`, inputSchema })));
  assert.deepEqual(
    all.map((_, n) => guard.checkInput(`${n}`, 1).valid),
    all.map(([, valid]) => valid),
  );
});

test("it takes a manifest, and only a mistake in the call throws", () => {
  const { value: manifest } = parse(exampleText("capability"), { kind: "capability" });
  assert.deepEqual(codes(createToolGuard(manifest).checkInput(manifest.tools[0].name, [])), ["schema/wrong-type"]);
  assert.equal(createToolGuard([null, 1, {}]).problems.length, 3);
  for (const misuse of [
    () => createToolGuard(Promise.resolve(TOOLS)),
    () => createToolGuard(TOOLS, { formats: true }),
    () => guard.checkInput(undefined, {}),
    () => guard.checkInputText("draw", {}),
  ]) {
    assert.throws(misuse, TypeError);
  }
});

test("each spoilt call gets Ajv's verdict", () => {
  const verdicts = compareWithAjv(guard, TOOLS.slice(0, 3));
  assert.ok(verdicts.true > 20 && verdicts.false > 100);
});
