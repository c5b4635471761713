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
