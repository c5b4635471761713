// What the guard offers, against the checks and the types of the providers' own SDKs. No provider is called.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GoogleGenAI } from "@google/genai";
import { ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { generateText, jsonSchema, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { transformSync } from "esbuild";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";
import { checkTools, createToolGuard } from "../../dist/tools.js";
import { partsOf, seededTools } from "../package/offering.js";
import { ROOT } from "../package/support.js";

const TOOLS = seededTools(3, 120);
const guard = createToolGuard(TOOLS);
const passes = (check) => {
  try {
    return check();
  } catch {
    return false;
  }
};

/** Both packages drop these, which ask nothing. */
const withoutNullDefaults = (value) =>
  JSON.parse(JSON.stringify(value, (key, own) => (key === "default" && own === null ? undefined : own)));

test("the openai package finds nothing to refuse or to change in a strict schema", () => {
  const { tools } = guard.toolsFor("openai-strict");
  assert.equal(tools.length, TOOLS.length);
  for (const { schema } of partsOf(tools)) assert.deepEqual(toStrictJsonSchema(schema), withoutNullDefaults(schema));
});

test("and each schema that it refuses is refused by checkTools", () => {
  const strict = partsOf(guard.toolsFor("openai-strict").tools);
  // One original property in a sound schema, so that no other fault covers for it.
  const mixed = TOOLS.flatMap(({ inputSchema: { properties = {} } }, at) =>
    Object.values(properties)
      .filter((a) => !JSON.stringify(a).includes("$ref"))
      .map((a) => ({ ...strict[at].schema, properties: { a }, required: ["a"] })),
  );
  const refused = mixed.filter((schema) => !passes(() => toStrictJsonSchema(schema)));
  assert.ok(refused.length > 50);
  for (const parameters of refused) {
    assert.notDeepEqual(
      checkTools([{ name: "a", parameters }], { providers: ["openai-strict"] }),
      [],
      JSON.stringify(parameters),
    );
  }
});

test("the Gemini package sends each declaration as it is, but for its capitals", async (t) => {
  let sent;
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    sent = JSON.parse(body).tools;
    return Response.json({});
  });
  const { tools } = guard.toolsFor("gemini");
  const client = new GoogleGenAI({ apiKey: "unused", httpOptions: { baseUrl: "http://127.0.0.1:1" } });
  await client.models.generateContent({ model: "m", contents: "Hello", config: { tools: structuredClone(tools) } });
  const lowered = (key, own) => (key === "type" && typeof own === "string" ? own.toLowerCase() : own);
  const plain = (value) => withoutNullDefaults(JSON.parse(JSON.stringify(value, lowered)));
  assert.deepEqual(plain(sent), plain(tools));
  assert.deepEqual(checkTools(sent, { providers: ["gemini"] }), []);
  assert.ok(partsOf(tools).filter(({ parameters }) => parameters).length > 20);
});

test("a tool has an error by MCP's rules exactly when MCP's SDK refuses it", () => {
  const verdicts = TOOLS.map((one) => {
    const isValid = checkTools([one]).every(({ severity }) => severity !== "error");
    assert.equal(isValid, ToolSchema.safeParse(one).success, JSON.stringify(one));
    return isValid;
  });
  assert.equal(new Set(verdicts).size, 2);
});

test("the example for the AI SDK repairs what it can, and runs no tool on the rest", async () => {
  const { code } = transformSync(readFileSync(join(ROOT, "examples/guard/ai-sdk.ts"), "utf8"), { loader: "ts" });
  const linked = code
    .replace('"ai"', `"${import.meta.resolve("ai")}"`)
    .replace('"capsift/tools"', `"${import.meta.resolve("../../dist/tools.js")}"`);
  const { guarded } = await import(`data:text/javascript,${encodeURIComponent(linked)}`);
  const ran = [];
  const execute = (input) => ran.push(input);
  const inZod = z.object({ path: z.string(), dryRun: z.boolean().optional() });
  const tools = {
    zod: tool({ inputSchema: inZod, execute }),
    json: tool({ inputSchema: jsonSchema(z.toJSONSchema(inZod)), execute }),
  };
  const content = Object.keys(tools).flatMap((toolName) =>
    ['{"path":"a","dry_run":"true",}', '{"path":"a","dry_run":true}', '{"pth":"a"}'].map((input, n) => ({
      type: "tool-call",
      toolCallId: toolName + n,
      toolName,
      input,
    })),
  );
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV4({
    doGenerate: { content, finishReason: { unified: "tool-calls" }, usage, warnings: [] },
  });
  const result = await generateText({ model, prompt: "Edit it.", ...guarded(tools) });
  assert.deepEqual(ran, Array(4).fill({ path: "a", dryRun: true }));
  const errors = result.content.filter(({ type }) => type === "tool-error");
  assert.deepEqual(
    errors.map(({ error }) => /Did you mean "path"/.test(error)),
    [true, true],
  );
});

test("tools, calls and results have the types that the SDKs ask for", () => {
  execFileSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", join(ROOT, "tests/hosts/sdks")], { stdio: "inherit" });
});
