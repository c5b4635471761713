crate::base::diagnostics::rules! {
    UNKNOWN_TOOL "tool/unknown-tool" Error Runtime
    "A call names a tool that the guard does not have."
    "The message gives the name that was probably meant, or else lists the tools."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: {} }]);
console.log(guard.checkInput("cuont", {}));"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": {}
}]"##

    FAULTY_SCHEMA "tool/faulty-schema" Error Runtime
    "The schema of a tool cannot be compiled, or the tool has no name of its own."
    "No call of that tool is valid, since none can be checked. `guard.problems` gives the place."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: { $ref: "#" } }]);
console.log(guard.checkInput("count", {}));"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "items": { "$ref": "#" } }
}]"##

    CUT_SHORT "tool/cut-short" Error Runtime
    "The provider says that a call is not complete."
    "What arrived may be valid and still be half of what was meant, so it is never accepted or repaired."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: {} }]);
console.log(guard.accept({ type: "function_call", name: "count", arguments: "", status: "incomplete" }).report);"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    PARTIAL_LIST "tool/partial-list" Error Runtime
    "A result of MCP's `tools/list` has a `nextCursor`."
    "The tools of the other pages would be neither checked nor offered. Those of this page still work."
    bad: r##"$ capsift tools tools.json
==> tools.json <==
{ "tools": [], "nextCursor": "2" }"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    REFUSED_NAME "tool/refused-name" Error Runtime
    "A provider does not take the name of a tool, or of one of its arguments."
    "One such tool fails the whole request. It is a warning where the docs only advise, as those of MCP do. `toolsFor` offers an alias."
    bad: r##"$ capsift tools tools.json --provider openai
==> tools.json <==
[{ "name": "text.count", "inputSchema": { "type": "object", "properties": {} } }]"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    REFUSED_SCHEMA "tool/refused-schema" Error Runtime
    "A provider, or MCP itself, does not take a part of a tool's schema."
    "One such tool fails the whole request. It is a warning where only some of a provider's models or APIs have refused it. `toolsFor` rewrites the schema."
    bad: r##"$ capsift tools tools.json --provider openai
==> tools.json <==
[{ "name": "count", "inputSchema": { "type": "object", "properties": { "texts": { "type": "array" } } } }]"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": { "texts": { "type": "array", "items": { "type": "string" } } } }
}]"##

    TOO_MANY_TOOLS "tool/too-many" Error Runtime
    "A list has more tools than a provider takes in one request."
    "OpenAI takes 128, and Gemini 512."
    bad: r##"$ node call.cjs
==> call.cjs <==
const tools = Array.from({ length: 129 }, (_, n) => ({ name: `count_${n}`, inputSchema: { type: "object" } }));
console.log(require("capsift/tools").checkTools(tools, { providers: ["openai"] })[0]);"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    REWRITTEN "tool/rewritten" Info Style
    "`toolsFor` changed a tool so that a provider takes it."
    "`accept` undoes the change, and checks each call against the original schema."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "text.count", inputSchema: { type: "object" } }]);
console.log(guard.toolsFor("anthropic").changes);"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    LEFT_OUT "tool/left-out" Error Runtime
    "`toolsFor` could not offer a tool."
    "Its schema is faulty or admits no object, it hides text, or it is past one of the provider's limits. The other tools are offered."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: { type: "string" } }]);
console.log(guard.toolsFor("anthropic").changes);"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "type": "object", "properties": {} }
}]"##

    NO_MATCH "tool/no-match" Error Format
    "A value breaks a `oneOf`, `anyOf`, `not` or `contains`, and no one part of it is to blame."
    "Where a branch was plainly meant, its faults are reported in the place of this."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: { oneOf: [{}, {}] } }]);
console.log(guard.checkInput("count", {}));"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "anyOf": [{}, {}] }
}]"##

    TOO_COSTLY "limit/steps" Error Runtime
    "A tool's schema takes too long to compile, or a call to check."
    "The work is stopped and the call is refused. The guard goes on working."
    bad: r##"$ node call.cjs
==> call.cjs <==
const guard = require("capsift/tools").createToolGuard([{ name: "count", inputSchema: { pattern: "^(a*)*\\1$" } }]);
console.log(guard.checkInput("count", "a".repeat(99) + "b"));"##
    good: r##""tools": [{
  "name": "count", "description": "Counts words.", "runtime": { "type": "node", "entry": "count.js" },
  "inputSchema": { "pattern": "^a*$" }
}]"##
}
