// Guards the tools of the Vercel AI SDK, and lets the guard repair their calls:
//
//     await generateText({ model, prompt, ...guarded(await mcpClient.tools()) });

import { asSchema, jsonSchema, type ToolCallRepairFunction, type ToolSet } from "ai";
import { createToolGuard, formatForModel } from "capsift/tools";

export function guarded<Tools extends ToolSet>(tools: Tools) {
  const guard = createToolGuard<ToolSet>(tools);

  // The SDK asks for a repair only when its own check fails. That check passes every call of an MCP server's tool, and Zod
  // drops a key such as "dry_run" in silence, so the guard goes first.
  const checked = Object.entries(tools).map(([toolName, tool]) => {
    const own = asSchema(tool.inputSchema);
    const inputSchema = jsonSchema(() => own.jsonSchema, {
      validate(value) {
        const { ok, input, report } = guard.accept({ toolName, input: JSON.stringify(value) }, { repair: false });
        if (!ok) return { success: false, error: new Error(formatForModel(report)) };
        return own.validate?.(input) ?? { success: true, value: input };
      },
    });
    return [toolName, { ...tool, inputSchema }];
  });

  const repairToolCall: ToolCallRepairFunction<Tools> = async ({ toolCall }) => {
    const { ok, input } = guard.accept(toolCall);
    return ok ? { ...toolCall, input: JSON.stringify(input) } : null;
  };
  return { tools: Object.fromEntries(checked) as Tools, repairToolCall };
}
