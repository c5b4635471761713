// The part of an agent that makes a model's calls. You play the model: each line is a tool's name and its arguments.
//
//     echo 'measure_area {"shape": {"kind": "circel", "radius": "2"}}' | npx tsx agent.ts npx tsx server.ts

import { createInterface } from "node:readline";
import { formatForModel } from "capsift/tools";
import { connect } from "./connect.js";

const { client, guard } = await connect(process.argv.slice(2));
for (const { message } of guard.problems) console.error(message);

/** Returns what the model is shown next. */
async function call(name: string, json: string): Promise<string> {
  const accepted = guard.accept({ name, arguments: json });
  if (!accepted.ok) return `The call was not made.\n${formatForModel(accepted.report)}`;

  const result = await client.callTool({ name: accepted.name, arguments: accepted.input });
  if (!result.isError && !guard.checkOutput(name, result.structuredContent).valid) return "The tool's reply is faulty.";
  return JSON.stringify(result.structuredContent ?? result.content);
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name = ""] = line.split(" ", 1);
  console.log(await call(name, line.slice(name.length + 1)));
}
await client.close();
