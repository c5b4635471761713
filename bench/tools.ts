// The tool guard beside Ajv, which generates code, and @cfworker/json-schema, which does not. All check formats.

import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { createToolGuard } from "capsift/tools";
import { inTemporaryFolder, medians, printTable, type Row, race, run, timeOnce } from "./measure.js";
import { toolsWithCalls } from "./tool-schemas.js";

/** Each sets `valid` if every call gets the verdict that it should. */
const FROM_COLD = [
  `const guard = (await import("capsift/tools")).createToolGuard(tools);
   const valid = tools.every(({ name, call, isValid }) => guard.checkInputText(name, call).valid === isValid);`,
  `const { Ajv2020 } = await import("ajv/dist/2020.js");
   const ajv = (await import("ajv-formats")).default(new Ajv2020({ allErrors: true }));
   const valid = tools.every(({ inputSchema, call, isValid }) => ajv.compile(inputSchema)(JSON.parse(call)) === isValid);`,
  `const { Validator } = await import("@cfworker/json-schema");
   const valid = tools.every(({ inputSchema, call, isValid }) =>
     new Validator(inputSchema, "2020-12", false).validate(JSON.parse(call)).valid === isValid);`,
];

export function benchmarkTools(): void {
  const tools = toolsWithCalls(200);
  const [cold, plain, warm] = [fromCold(tools), fromCold(toolsWithCalls(200, false)), whenWarm(tools)];
  const wrong = fromCold(
    tools.map((tool) => ({ ...tool, call: tool.call.replace("{", '{"other":1,'), isValid: false })),
  );
  const rows = (peer: number, coldTarget?: number, warmTarget?: number) => [
    {
      name: "A new process, to a verdict for each of 200 tools",
      ours: cold[0] ?? 0,
      peer: cold[peer] ?? 0,
      target: coldTarget,
    },
    { name: "The same with no patterns", ours: plain[0] ?? 0, peer: plain[peer] ?? 0, target: coldTarget },
    { name: "The same with a mistake in each call", ours: wrong[0] ?? 0, peer: wrong[peer] ?? 0 },
    { name: "A warm call, from JSON text", ours: warm[0] ?? 0, peer: warm[peer] ?? 0, target: warmTarget },
  ];
  printTable("Tool calls", "Ajv", rows(1, 6, 1));
  printTable("Tool calls", "@cfworker/json-schema", rows(2, 0.33, 1));
  printTable("One large call", "Ajv", whenLarge());
}

/** Each at two sizes, the larger just below the limit of 32 MiB. Ajv's `uniqueItems` is quadratic on objects. */
function whenLarge(): Row[] {
  const properties = { id: { type: "integer" }, name: { type: "string", pattern: "^[a-z]+ \\d+$" } };
  const row = (id: number) => ({ id, name: `row ${id}`, mail: `user${id}@example.com`, tags: ["a", "b"] });
  const kinds = [
    ["rows", { type: "array", items: { type: "object", properties, required: ["id"] } }, row, 38_000],
    ["distinct integers", { type: "array", items: { type: "integer" }, uniqueItems: true }, (n: number) => n, 400_000],
  ] as const;
  return kinds.flatMap(([what, inputSchema, make, count]) =>
    [count, 10 * count].map((length) => {
      const text = JSON.stringify(Array.from({ length }, (_, n) => make(n)));
      const [guard, compiled] = [createToolGuard([{ name: "a", inputSchema }]), new Ajv2020().compile(inputSchema)];
      const time = (isValid: () => boolean) => timeOnce(() => assert(isValid(), "A valid call was refused."));
      const contenders = [() => guard.checkInputText("a", text).valid, () => compiled(JSON.parse(text))];
      const [ours = 0, peer = 0] = medians(() => contenders.map(time), 3);
      return { name: `${length.toLocaleString("en")} ${what}, ${(text.length / 1e6).toFixed(1)} MB`, ours, peer };
    }),
  );
}

function fromCold(tools: object[]): number[] {
  let times: number[] = [];
  inTemporaryFolder((folder) => {
    const path = join(folder, "tools.json");
    writeFileSync(path, JSON.stringify(tools));
    const time = (code: string) => {
      const script = `import { readFileSync } from "node:fs";
        const tools = JSON.parse(readFileSync(process.argv[1], "utf8"));
        const start = performance.now();
        ${code}
        console.log(valid ? performance.now() - start : NaN);`;
      return Number(run(process.execPath, ["--input-type=module", "--eval", script, path]));
    };
    times = medians(() => FROM_COLD.map(time), 11);
  });
  return times;
}

function whenWarm(tools: ReturnType<typeof toolsWithCalls>): number[] {
  const [guard, ajv] = [createToolGuard(tools), addFormats.default(new Ajv2020({ allErrors: true }))];
  const prepared = tools.map((tool) => ({
    ...tool,
    compiled: ajv.compile(tool.inputSchema),
    validator: new Validator(tool.inputSchema as object, "2020-12", false),
  }));
  const callAll = (isValid: (tool: (typeof prepared)[number]) => boolean) => () => {
    if (!prepared.every(isValid)) throw new Error("A valid call was refused.");
  };
  return race(
    callAll(({ name, call }) => guard.checkInputText(name, call).valid),
    callAll(({ compiled, call }) => compiled(JSON.parse(call))),
    callAll(({ validator, call }) => validator.validate(JSON.parse(call)).valid),
  ).map((time) => time / tools.length);
}
