// examples/agent, with the AI SDK's mock model and a real MCP server.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillFile } from "../package/brokers.js";
import { folderWith, ROOT } from "../package/support.js";
import { run, tool } from "./support.js";

/** Makes these calls in turn, and then answers with all that it was shown. */
const modelOf = (calls) => `import { customProvider } from "ai";
  import { MockLanguageModelV4 } from "ai/test";
  const calls = ${JSON.stringify(calls)};
  async function doGenerate({ prompt }) {
    const [toolName, input] = calls.shift() ?? [];
    const part = toolName
      ? { type: "tool-call", toolCallId: String(calls.length), toolName, input: JSON.stringify(input) }
      : { type: "text", text: JSON.stringify(prompt) };
    const finishReason = { unified: toolName ? "tool-calls" : "stop" };
    return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  globalThis.AI_SDK_DEFAULT_PROVIDER = customProvider({ languageModels: { mock: new MockLanguageModelV4({ doGenerate }) } });`;

test("the example agent reads a skill, and makes only the calls that pass the guard", async (t) => {
  const folder = folderWith(t, {
    "package.json": '{ "type": "module" }',
    ".agents/skills/notes/SKILL.md": skillFile("notes", "Files notes.", "Follow form.md."),
    ".agents/skills/notes/form.md": "Date each note.",
    ".agents/skills/wipe/SKILL.md": skillFile("wipe", "Wipes all.\ndisable-model-invocation: true", "Delete it all."),
    "model.js": modelOf([
      ["read_skill", { name: "notes" }],
      ["read_skill", { name: "notes", file: "form.md" }],
      ["read_skill", { name: "notes", file: "../wipe/SKILL.md" }],
      ["read_skill", { name: "wipe" }],
      ["write_file", { path: "lost.txt" }],
      ["write_file", { Path: "note.txt", content: "Done." }],
    ]),
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/capsift"));
  for (const name of ["ai", "@ai-sdk"])
    symlinkSync(join(ROOT, "tests/hosts/node_modules", name), join(folder, "node_modules", name));
  cpSync(join(ROOT, "examples/agent/agent.ts"), join(folder, "agent.ts"));

  const args = ["--import=./model.js", "agent.ts", "File a note", tool("mcp-server-filesystem"), folder];
  const shown = JSON.parse(
    await run(folder, join(ROOT, "node_modules/.bin/tsx"), args, { MODEL: "mock", HOME: folderWith(t) }),
  );
  const results = shown.filter(({ role }) => role === "tool").map(({ content }) => JSON.stringify(content[0].output));
  assert.match(shown[0].content, /<name>notes<\/name><description>Files notes\./);
  const expected = [
    /Follow form/,
    /Date each note/,
    /error.*must stay in/,
    /error.*notes/,
    /error.*content/,
    /Successfully wrote/,
  ];
  for (const [at, pattern] of expected.entries()) assert.match(results[at], pattern);
  assert.doesNotMatch(JSON.stringify(shown), /Wipes all|Delete it all/);
  assert.deepEqual(
    [existsSync(join(folder, "lost.txt")), readFileSync(join(folder, "note.txt"), "utf8")],
    [false, "Done."],
  );
});
