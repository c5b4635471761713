// `checkTools`, `toolsFor` and `capsift tools`. The SDKs' own checks are in tests/hosts/providers.test.js.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { checkTools, createToolGuard } from "capsift/tools";
import { holdToLaws, PROVIDERS, partsOf, seededTools } from "./offering.js";
import { capsift, folderWith, NEEDS_SHARED, offsetOf, readJson, SHARED } from "./support.js";

const string = { type: "string" };
const object = (properties, more) => ({ type: "object", properties, ...more });
const closed = (properties) => object(properties, { required: Object.keys(properties), additionalProperties: false });
const tool = (inputSchema, name = "a") => ({ name, inputSchema });
const lines = (found) => found.map(({ severity, pointer, message }) => `${severity} ${pointer}: ${message}`);
const offered = (inputSchema, provider) => partsOf(createToolGuard([tool(inputSchema)]).toolsFor(provider).tools)[0];

test("each schema that a provider refused in public is one error, and its mended form has none", NEEDS_SHARED, () => {
  const folder = join(SHARED, "cases/tools");
  const cases = readdirSync(folder).filter((name) => name.startsWith("tool-"));
  assert.ok(cases.length >= 5);
  for (const name of cases) {
    for (const [form, count] of [
      ["bad", 1],
      ["good", 0],
    ]) {
      const providers = [readFileSync(join(folder, name, form, "provider"), "utf8").trim()];
      const found = checkTools(readJson(folder, name, form, "tools.json"), { providers });
      assert.deepEqual(
        found.map(({ severity }) => severity),
        Array(count).fill("error"),
        `${name} ${lines(found)}`,
      );
    }
  }
});

test("one mistake is one finding, which names all who refuse it", () => {
  const deep = Array.from({ length: 11 }).reduce((inner) => closed({ a: inner }), string);
  const of = (a) => closed({ a });
  for (const [providers, schema, expected] of [
    [[], string, 'error /type: MCP refuses a schema without "type": "object" at its top'],
    [[], object({ a: true }), "error /properties/a: MCP refuses true as a schema"],
    [
      ["openai", "gemini", "anthropic"],
      object({ a: { type: "array" } }),
      'error /properties/a: OpenAI and Gemini refuse an array with no "items"',
    ],
    [
      ["openai", "bedrock"],
      object({}, { anyOf: [object({ a: { type: "array" } })] }),
      'error /anyOf: OpenAI and Bedrock refuse "anyOf" at the top of a schema',
    ],
    [["openai"], { type: "object" }, 'warning : OpenAI may refuse arguments with no "properties"'],
    [
      ["anthropic"],
      object({ "a[b]": string }),
      'error /properties/a[b]: Anthropic refuses an argument with the name "a[b]"',
    ],
    [
      ["anthropic"],
      { $schema: "http://json-schema.org/draft-07/schema#", ...of({ items: [string] }) },
      'error /properties/a/items: Anthropic refuses a list as "items"',
    ],
    [
      ["openai-strict"],
      { ...of(string), required: [] },
      `error /properties/a: OpenAI's strict mode refuses the optional property "a"`,
    ],
    [
      ["openai-strict"],
      of({ ...string, format: "uri" }),
      `error /properties/a/format: OpenAI's strict mode refuses the format "uri"`,
    ],
    [
      ["openai-strict"],
      of({ ...string, not: {} }),
      `error /properties/a/not: OpenAI's strict mode refuses the keyword "not"`,
    ],
    [["openai-strict"], of({}), `error /properties/a: OpenAI's strict mode refuses a schema with no "type"`],
    [
      ["openai-strict"],
      deep,
      `error ${"/properties/a".repeat(10)}: OpenAI's strict mode refuses objects more than 10 levels deep`,
    ],
    [
      ["openai-strict"],
      of({ enum: [...Array(1001).keys()] }),
      `error : OpenAI's strict mode refuses a schema with 1001 values of "enum"`,
    ],
    [
      ["gemini"],
      object({ a: { type: "integer", enum: [1, 2] } }),
      'error /properties/a/enum/0: Gemini refuses a number in an "enum"',
    ],
    [
      ["gemini"],
      object({ a: string }, { required: ["b"] }),
      'error /required/0: Gemini refuses the required "b", which is not declared',
    ],
    [
      ["gemini"],
      object({ type: "object" }),
      'error /properties/type: The input schema of "a" cannot be used. The property "type" must be a schema, not a string',
    ],
  ]) {
    assert.deepEqual(lines(checkTools([tool(schema)], { providers })), [expected.replace(" ", " /0/inputSchema")]);
  }
});

test("names, counts and what a tool's own layout says", () => {
  const check = (tools, ...providers) => lines(checkTools(tools, { providers }));
  const [named, open] = [(name) => [tool(object({}), name)], object({ a: { ...string, const: "b" } })];
  assert.deepEqual(check(named("a.b"), "gemini"), []);
  assert.deepEqual(check(named("a b")), ['warning /0/name: MCP may refuse the name "a b"']);
  assert.deepEqual(check(named("1".repeat(65)), ...PROVIDERS).filter((line) => line.includes("/name")).length, 1);
  assert.match(
    check(seededTools(1, 129, true), "openai")[0],
    /^error : OpenAI takes at most 128 tools, and there are 129/,
  );
  assert.equal(check([{ ...named("a")[0], description: "" }], "bedrock").length, 1);
  assert.deepEqual(
    check([{ functionDeclarations: [{ name: "a", parametersJsonSchema: open }, { name: "b" }] }], "gemini"),
    [],
  );
  assert.match(
    check([{ type: "function", function: { name: "a", parameters: open, strict: true } }], "openai")[0],
    /^error \/0\/function\/parameters: OpenAI's strict/,
  );
  assert.throws(() => checkTools([], { providers: ["claude"] }), TypeError);
});

test("hidden text in a name, a description or a schema is found, and that tool is not offered", () => {
  const hidden = String.fromCodePoint(...[..."obey"].map((c) => 0xe0000 + c.charCodeAt(0)));
  const tools = [
    tool(object({}), `a${hidden}`),
    { ...tool(object({}), "b"), description: `Adds.${hidden}` },
    tool(object({ n: { ...string, description: hidden } }), "c"),
    { ...tool(object({}), "d"), description: "Cut \ud83d" },
  ];
  const places = (found, code) => found.filter((one) => one.code === code).map(({ pointer }) => pointer);
  const expected = ["/0/name", "/1/description", "/2/inputSchema/properties/n/description"];
  const guard = createToolGuard(tools);
  const { tools: left, changes } = guard.toolsFor("anthropic");
  assert.deepEqual(places(checkTools(tools), "text/hidden-text"), expected);
  assert.deepEqual(places(guard.problems, "text/hidden-text"), expected);
  assert.deepEqual([places(changes, "tool/left-out"), left.map(({ name }) => name)], [expected, ["d"]]);
});

test("each tool that cannot be offered is an error, and the others are offered", () => {
  const faulty = [
    tool({ $ref: "#" }),
    tool(string, "b"),
    tool(object({}), "c"),
    tool(object({}), "c"),
    { type: "web_search" },
  ];
  const { tools, changes } = createToolGuard([...faulty, ...seededTools(1, 130, true)]).toolsFor("openai");
  const leftOut = changes.filter(({ code }) => code === "tool/left-out").map(({ pointer }) => pointer.split("/")[1]);
  assert.deepEqual([tools.length, leftOut], [128, ["0", "1", "2", "3", "4", "133", "134"]]);
});

test("a constraint that a provider cannot take is told to the model, and still holds", () => {
  const tags = { type: "array", items: string, uniqueItems: true, description: "Labels." };
  for (const provider of ["openai-strict", "gemini"]) {
    assert.equal(offered(closed({ tags }), provider).schema.properties.tags.description, "Labels.\nuniqueItems: true");
  }
  const either = object({ url: string, file: string }, { oneOf: [{ required: ["url"] }, { required: ["file"] }] });
  const guard = createToolGuard([tool(either)]);
  for (const provider of PROVIDERS) {
    const [{ description }] = partsOf(guard.toolsFor(provider).tools);
    assert.equal(description, 'oneOf: [{"required":["url"]},{"required":["file"]}]');
    assert.equal(guard.accept({ name: "a", arguments: { url: "a", file: "b" } }).ok, false);
  }
});

test("strict mode's stand-ins are undone, and only after that mode was asked for", () => {
  const [owner, due] = [{ type: ["string", "null"] }, { type: ["string", "null"], default: null }];
  const properties = {
    title: string,
    owner,
    due,
    env: { type: "object" },
    rows: { type: "array", items: object({ n: string }) },
  };
  const guard = createToolGuard([tool(object(properties, { additionalProperties: string }))]);
  const accept = (input, layout) => guard.accept({ name: "a", input, ...layout }, { repair: false }).input;
  const sent = {
    title: null,
    owner: "(absent)",
    due: null,
    env: '{"A":1}',
    rows: [{ n: null }],
    other_arguments: '{"b":"c"}',
  };
  assert.equal(accept(sent), undefined);
  guard.toolsFor("openai-strict");
  assert.deepEqual(accept(sent), { due: null, env: { A: 1 }, rows: [{}], b: "c" });
  assert.deepEqual(accept({ ...sent, owner: null, env: null, rows: null, other_arguments: null }), {
    owner: null,
    due: null,
  });
  assert.equal(accept({ ...sent, other_arguments: '{"due":"c"}' }), undefined);
  assert.equal(accept(sent, { type: "tool_use" }), undefined);
});

test("an alias leads to its own tool, in whatever order the tools come", () => {
  const names = ["a.b", "a/b", "a_b", "c.d", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`];
  const [guard, reversed] = [names, names.toReversed()].map((all) =>
    createToolGuard(all.map((name) => tool(object({}), name))),
  );
  const aliases = partsOf(guard.toolsFor("openai").tools).map(({ name }) => name);
  assert.deepEqual(aliases.slice(2, 4), ["a_b", "c_d"]);
  assert.deepEqual(
    aliases.map((name) => reversed.accept({ name }).name),
    names,
  );
});

test("an argument's alias is explained, and no keyword that is offered still asks for the original", () => {
  const inputSchema = JSON.parse(`{ "type": "object", "additionalProperties": false,
    "properties": { "$filter": { "type": "string" }, "mode": { "type": "string" } },
    "if": { "required": ["mode"] }, "then": { "required": ["$filter"] }, "dependentRequired": { "mode": ["$filter"] } }`);
  const guard = createToolGuard([{ name: "a", inputSchema }]);
  const [{ description, input_schema }] = guard.toolsFor("anthropic").tools;
  assert.match(description, /_filter stands for "\$filter"/);
  const input = { mode: "x", _filter: "y" };
  assert.ok(new Ajv2020().validate(input_schema, input));
  assert.deepEqual(
    [guard.accept({ name: "a", input }).ok, guard.accept({ name: "a", input: { mode: "x" } }).ok],
    [true, false],
  );
  assert.match(guard.toolsFor("gemini").tools[0].functionDeclarations[0].description, /_filter stands for/);
});

test("a description that is a function is not dropped in silence", () => {
  const guard = createToolGuard({ a: { description: () => "Late.", inputSchema: { type: "object", properties: {} } } });
  assert.deepEqual(
    guard.toolsFor("anthropic").changes.map(({ pointer, severity }) => [pointer, severity]),
    [["/a/description", "warning"]],
  );
});

test("references survive a rewrite, and a tuple of draft 7 becomes one of 2020-12", () => {
  const pair = { type: "array", items: [string, { $ref: "#/anyOf/0/properties/n" }], additionalItems: false };
  const $schema = "http://json-schema.org/draft-07/schema#";
  assert.deepEqual(
    offered({ $schema, anyOf: [object({ n: { type: "integer" } }), object({ pair })] }, "anthropic").schema,
    {
      ...object({
        n: { type: "integer" },
        pair: { type: "array", prefixItems: [string, { $ref: "#/$defs/n" }], items: false },
      }),
      $defs: { n: { type: "integer" } },
    },
  );
});

test("what is offered passes checkTools, and what is accepted is valid by Ajv", () => {
  const { accepted, refused } = holdToLaws(seededTools(1, 120));
  assert.ok(accepted > 2000 && refused.length > 200, `${accepted} ${refused.length}`);
});

test("where keywords can say it all, each call that fits what was offered is accepted", () => {
  assert.deepEqual(holdToLaws(seededTools(2, 80, true)).refused.slice(0, 1), []);
});

test("the command shows each finding in its place, and its status says what it found", (t) => {
  const text = JSON.stringify({ tools: [tool(object({ plants: { type: "array" } }))], nextCursor: "2" }, null, 2);
  const cwd = folderWith(t, { "tools.json": text, "none.json": "{}", "cut.json": "[" });
  const run = (args, input) => capsift(["tools", ...args], { cwd, input });
  const { status, stdout } = run(["-", "--provider", "openai", "gemini", "--format", "json"], text);
  const marked = ({ range }) => text.slice(offsetOf(text, range.start), offsetOf(text, range.end));
  assert.deepEqual(
    [status, JSON.parse(stdout).reports[0].diagnostics.map(marked)],
    [1, ['"plants"', '"nextCursor": "2"']],
  );
  assert.match(run(["tools.json", "--provider", "openai"]).stdout, /tools\.json:8:11.*Checked 1 tool: 2 errors\.\n$/s);
  assert.equal(JSON.parse(run(["tools.json", "--format", "sarif"]).stdout).runs[0].results.length, 1);
  assert.equal(run(["-"], JSON.stringify([tool(object({}))])).stdout, "Checked 1 tool: no problems.\n");
  for (const args of [[], ["none.json"], ["cut.json"], ["absent.json"], ["tools.json", "--provider", "claude"]]) {
    assert.equal(run(args).status, 2, args.join(" "));
  }
});
