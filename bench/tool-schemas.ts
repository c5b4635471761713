// Tools such as MCP servers have, all different, each with a valid call.

type Field = (n: number) => [name: string, schema: object, value: unknown];

const object = (properties: Record<string, object>, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

const FIELDS: Field[] = [
  (n) => ["path", { type: "string", minLength: 1, maxLength: 200 + n }, "reports/2026/march.md"],
  (n) => ["limit", { type: "integer", minimum: 1, maximum: 100 + n }, 25],
  (n) => ["order", { type: "string", enum: ["newest", "oldest", `by_${n}`] }, "newest"],
  () => ["recursive", { type: "boolean", default: false }, true],
  (n) => ["labels", { type: "array", items: { type: "string" }, maxItems: 10 + n }, ["bug", "urgent"]],
  () => ["query", { type: "string" }, "invoices that are overdue"],
  () => ["since", { type: "string", format: "date-time" }, "2026-03-01T09:00:00Z"],
  () => ["cursor", { anyOf: [{ type: "string" }, { type: "null" }] }, null],
  (n) => ["ticket", { type: "string", pattern: `^[A-Z]{2,${5 + n}}-[0-9]+$` }, "OPS-142"],
  () => [
    "edits",
    { type: "array", items: object({ before: { type: "string" }, after: { type: "string" } }) },
    [{ before: "colour", after: "color" }],
  ],
  () => [
    "target",
    {
      oneOf: [
        object({ kind: { const: "user" }, login: { type: "string" } }),
        object({ kind: { const: "team" }, id: { type: "integer" } }),
      ],
    },
    { kind: "team", id: 7 },
  ],
];

/** Each has three to eight fields. With patterns, half of the tools have one of their own. */
export function toolsWithCalls(count: number, hasPatterns = true) {
  return Array.from({ length: count }, (_, n) => {
    const chosen = Array.from({ length: 3 + (n % 6) }, (_, at) => FIELDS[(n + at * (1 + (n % 10))) % FIELDS.length]);
    const fields = chosen.map((field) => (field as Field)(n));
    const described = fields.map(([name, schema]) => [
      name,
      { ...schema, ...(!hasPatterns && { pattern: undefined }), description: `The ${name} for task ${n}.` },
    ]);
    const names = fields.map(([name]) => name);
    return {
      name: `tool_${n}`,
      inputSchema: object(Object.fromEntries(described), names.slice(0, 2)),
      call: JSON.stringify(Object.fromEntries(fields.map(([name, , value]) => [name, value]))),
      isValid: true,
    };
  });
}
