// A whole agent on the Vercel AI SDK, with the user's skills and the guarded tools of an MCP server.
//
//     MODEL=provider/model npx tsx agent.ts "File my expenses" npx mcp-server-filesystem .

import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as Stdio } from "@ai-sdk/mcp/mcp-stdio";
import { generateText, jsonSchema, stepCountIs, type ToolSet, tool } from "ai";
import { loadSkills } from "capsift/node";
import { createToolGuard, formatForModel } from "capsift/tools";

const [prompt = "", command = "", ...args] = process.argv.slice(2);
const skills = await loadSkills();
const server = await createMCPClient({ transport: new Stdio({ command, args }) });
const tools = (await server.tools()) as ToolSet;
tools[skills.tool.name] = tool({
  description: skills.tool.description,
  inputSchema: jsonSchema<{ name: string; file?: string }>(skills.tool.inputSchema),
  execute: ({ name, file }) => skills.read(name, file),
});

const guard = createToolGuard(tools);
for (const { message } of [...skills.problems, ...guard.problems]) console.error(message);
for (const [toolName, own] of Object.entries(tools)) {
  const { execute } = own;
  own.execute = (input, options) => {
    const call = guard.accept({ toolName, input });
    if (!call.ok) throw new Error(formatForModel(call.report));
    return execute?.(call.input, options);
  };
}

const [model, instructions] = [process.env.MODEL ?? "", skills.prompt({ budgetTokens: 4000 }).text];
const answer = await generateText({ model, instructions, prompt, tools, stopWhen: stepCountIs(20) }).finally(() =>
  server.close(),
);
console.log(answer.text);
