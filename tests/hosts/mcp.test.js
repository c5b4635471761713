// The guard between a client of the MCP SDK and real servers, over stdio.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createMCPClient } from "@ai-sdk/mcp";
import { fauxAssistantMessage, fauxToolCall, registerFauxProvider } from "@earendil-works/pi-ai";
import {
  AuthStorage,
  createAgentSession,
  DefaultResourceLoader,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { checkTools, createToolGuard } from "../../dist/tools.js";
import { compareWithAjv } from "../package/guarding.js";
import { holdToLaws } from "../package/offering.js";
import { folderWith, ROOT } from "../package/support.js";
import { tool } from "./support.js";

process.env.PI_OFFLINE = "1";
const TSX = join(ROOT, "node_modules/.bin/tsx");
const example = (name) => join(ROOT, "examples/guard", name);

for (const name of ["filesystem", "memory", "everything"]) {
  test(`the public server "${name}" has its tools guarded, with Ajv's verdicts`, async (t) => {
    const client = new Client({ name: "test", version: "1.0.0" });
    const args = name === "filesystem" ? [folderWith(t)] : [];
    await client.connect(new StdioClientTransport({ command: tool(`mcp-server-${name}`), args, stderr: "ignore" }));
    t.after(() => client.close());
    const listed = await client.listTools();
    const guard = createToolGuard(listed);
    assert.deepEqual(guard.problems, []);
    const verdicts = compareWithAjv(guard, listed.tools);
    assert.ok(verdicts.true > 20 && verdicts.false > 20, JSON.stringify(verdicts));
    assert.deepEqual(checkTools(listed), []);
    assert.deepEqual(holdToLaws(listed.tools).refused.slice(0, 1), []);
  });
}

test("a key in another case does not make the filesystem server write, through the AI SDK's client", async (t) => {
  const folder = folderWith(t, { "a.txt": "old" });
  const transport = new StdioClientTransport({
    command: tool("mcp-server-filesystem"),
    args: [folder],
    stderr: "ignore",
  });
  const client = await createMCPClient({ transport });
  t.after(() => client.close());
  const tools = await client.tools();
  const guard = createToolGuard(tools);
  assert.deepEqual([guard.problems, checkTools(tools, { providers: ["anthropic"] })], [[], []]);
  const sent = { path: join(folder, "a.txt"), edits: [{ oldText: "old", newText: "new" }], dry_run: true };
  const { name, input } = guard.accept({ toolCallId: "1", toolName: "edit_file", input: JSON.stringify(sent) });
  const { content } = await tools[name].execute(input, { toolCallId: "1", messages: [] });
  assert.match(content[0].text, /\+new/);
  assert.equal(readFileSync(sent.path, "utf8"), "old");
});

test("the example agent tells the model what to mend, and makes the mended call", () => {
  const calls = [
    'measure_aera {"shape": {}}',
    'measure_area {"shape": {"kind": "circel", "radius": "2"}}',
    'measure_area {"shape": {"kind": "Circle", "radius": "2"}}',
  ];
  const options = { input: calls.join("\n"), encoding: "utf8" };
  assert.equal(
    execFileSync(TSX, [example("agent.ts"), TSX, example("server.ts")], options),
    `The call was not made.
- No tool has the name "measure_aera". Did you mean "measure_area"?
The call was not made.
- At /shape/kind: "kind" cannot be "circel". Did you mean "circle"?
- At /shape/radius: "radius" must be a number greater than 0, not the string "2". Send 2, without quotes.
{"area":12.57}
`,
  );
});

test("the example for OpenAI and Anthropic answers a call of each", () => {
  const stdout = execFileSync(TSX, [example("providers.ts"), TSX, example("server.ts")], {
    encoding: "utf8",
    stdio: "pipe",
  });
  assert.deepEqual(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
    [
      { type: "function_call_output", call_id: "call_1", output: '{"area":9}' },
      { type: "tool_result", tool_use_id: "toolu_1", content: '{"area":12.6}', is_error: false },
    ],
  );
});

test("the example extension tells the model what to mend, in Pi", async (t) => {
  process.env.MCP_SERVER = `${TSX} ${example("server.ts")}`;
  const [cwd, agentDir] = [folderWith(t), folderWith(t)];
  const provider = registerFauxProvider();
  const [model, authStorage] = [provider.getModel(), AuthStorage.inMemory()];
  authStorage.setRuntimeApiKey(model.provider, "unused");
  const resourceLoader = new DefaultResourceLoader({ cwd, agentDir, additionalExtensionPaths: [example("pi.ts")] });
  await resourceLoader.reload();
  const options = { cwd, agentDir, model, authStorage, resourceLoader, sessionManager: SessionManager.inMemory() };
  const { session, extensionsResult } = await createAgentSession(options);
  t.after(async () => {
    await session.extensionRunner.emit({ type: "session_shutdown" });
    session.dispose();
    provider.unregister();
  });
  assert.deepEqual(extensionsResult.errors, []);

  const call = (shape) => fauxAssistantMessage(fauxToolCall("measure_area", { shape }), { stopReason: "toolUse" });
  provider.setResponses([
    call({ kind: "square", sid: 3 }),
    call({ kind: "square", side: 3 }),
    fauxAssistantMessage("9"),
  ]);
  await session.prompt("How large is it?");
  const results = session.messages.filter(({ role }) => role === "toolResult");
  assert.deepEqual(
    results.map(({ isError, content }) => [isError, content[0].text]),
    [
      [true, '- At /shape/sid: Unknown key "sid". Did you mean "side"?'],
      [false, "The area is 9."],
    ],
  );
});
