import { type Example, type Examples, toJson } from "./example.ts";
import { textOf } from "./repository.ts";

const createEvent = {
  name: "create_event",
  description: "Puts an event in the calendar.",
  inputSchema: {
    type: "object",
    properties: {
      title: { type: "string", minLength: 1 },
      start: { type: "string", format: "date-time" },
      minutes: { type: "integer", minimum: 5, maximum: 480 },
      visibility: { enum: ["public", "private"] },
      guests: { type: "array", items: { type: "string", format: "email" } },
    },
    required: ["title", "start"],
    additionalProperties: false,
  },
};

const cancelEvent = {
  name: "cancel_event",
  description: "Takes an event out of the calendar.",
  inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
};

const calendar = toJson({ tools: [createEvent, cancelEvent] });
const call = { title: "Design review", start: "2026-03-02T09:30:00Z", minutes: 45, guests: ["team@example.com"] };

function example(name: string, tools: string, call: object): Example<"tools"> {
  return { name, input: { tools, name: "", call: toJson(call) } };
}

export const TOOLS_EXAMPLES: Examples<"tools"> = [
  example("A call with mistakes", calendar, {
    title: call.title,
    start: "tomorrow at 9",
    minutes: "45",
    visiblity: "private",
  }),
  example("A whole call that can be repaired", calendar, {
    type: "tool_use",
    name: "create_event",
    input: { ...call, minutes: "45", visibility: "Private" },
  }),
  example("A valid call", calendar, call),
  example("A schema with a mistake", toJson({ type: "object", properties: { city: { type: "text" } } }), {
    city: "Oslo",
  }),
  example("The tools of a capability", textOf("prose-tools/capability.json"), { path: "README.md" }),
];
