// An extension that gives Pi the tools of an MCP server, guarded.
//
//     MCP_SERVER="npx tsx server.ts" pi --extension pi.ts

import { formatForModel } from "capsift/tools";
import { connect } from "./connect.js";

interface Pi {
  registerTool(tool: object): void;
  on(event: "session_shutdown", handler: () => Promise<void>): void;
}

export default async function activate(pi: Pi): Promise<void> {
  const { client, tools, guard } = await connect(process.env.MCP_SERVER?.split(" ") ?? []);
  pi.on("session_shutdown", () => client.close());
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      // The event `tool_call` is too late, since Pi's own check comes before it. The model is shown what this throws.
      prepareArguments(input: unknown) {
        const accepted = guard.accept({ name, arguments: input });
        if (!accepted.ok) throw new Error(formatForModel(accepted.report));
        return accepted.input;
      },
      async execute(_id: string, input: Record<string, unknown>) {
        const { content, isError } = await client.callTool({ name, arguments: input });
        if (isError) throw new Error(JSON.stringify(content));
        return { content, details: {} };
      },
    });
  }
}
