import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createToolGuard } from "capsift/tools";

/** Starts an MCP server, and makes a guard for the tools on all of its pages. */
export async function connect([command, ...args]: string[]) {
  if (!command) throw new Error("Give the command that starts an MCP server.");
  const client = new Client({ name: "guarded", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args }));
  let page = await client.listTools();
  const tools = page.tools;
  while (page.nextCursor) {
    page = await client.listTools({ cursor: page.nextCursor });
    tools.push(...page.tools);
  }
  return { client, tools, guard: createToolGuard(tools) };
}
