// An MCP server with one tool, for the agents beside it to call.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "shapes", version: "1.0.0" });
const shape = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("circle"), radius: z.number().positive() }),
  z.object({ kind: z.literal("square"), side: z.number().positive() }),
]);

server.registerTool(
  "measure_area",
  {
    description: "Gives the area of a shape.",
    inputSchema: { shape, digits: z.number().int().min(0).max(10).optional() },
    outputSchema: { area: z.number() },
  },
  ({ shape, digits = 2 }) => {
    const area = Number((shape.kind === "circle" ? Math.PI * shape.radius ** 2 : shape.side ** 2).toFixed(digits));
    return { content: [{ type: "text", text: `The area is ${area}.` }], structuredContent: { area } };
  },
);
await server.connect(new StdioServerTransport());
