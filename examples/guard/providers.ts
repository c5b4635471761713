// Offers an MCP server's tools to OpenAI and to Anthropic, and answers a call in the shape of each. The calls are written
// after the types of their SDKs, and no provider is asked.
//
//     npx tsx providers.ts npx tsx server.ts

import { formatForModel } from "capsift/tools";
import { connect } from "./connect.js";

const { client, guard } = await connect(process.argv.slice(2));

async function answer(call: object) {
  const { ok, id, name, input, repairs, report } = guard.accept(call);
  for (const repair of repairs) console.error(repair);
  if (!ok) return { id, text: formatForModel(report), isError: true };
  const result = await client.callTool({ name, arguments: input });
  return { id, text: JSON.stringify(result.structuredContent ?? result.content), isError: result.isError === true };
}

// `tools` goes into `openai.responses.create({ model, input, tools })`. Strict mode sends null for "digits".
const forOpenAi = guard.toolsFor("openai-strict", { api: "responses" });
const item = await answer({
  type: "function_call",
  id: "fc_1",
  call_id: "call_1",
  name: "measure_area",
  arguments: '{"shape":{"kind":"square","side":3},"digits":null}',
  status: "completed",
});
console.log(JSON.stringify({ type: "function_call_output", call_id: item.id, output: item.text }));

// `tools` goes into `anthropic.messages.create({ model, max_tokens, messages, tools })`.
const forAnthropic = guard.toolsFor("anthropic");
const block = await answer({
  type: "tool_use",
  id: "toolu_1",
  name: "measure_area",
  input: { shape: '{"kind": "circle", "radius": 2}', digits: "1" },
});
console.log(
  JSON.stringify({ type: "tool_result", tool_use_id: block.id, content: block.text, is_error: block.isError }),
);

for (const { severity, message } of [...forOpenAi.changes, ...forAnthropic.changes]) {
  if (severity === "error") console.error(message);
}
await client.close();
