// The tool guard beside Ajv, which generates code, and @cfworker/json-schema, which does not. All check formats.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { createToolGuard } from "capsift/tools";
import { inTemporaryFolder, medians, printTable, race, run } from "./measure.js";
import { toolsWithCalls } from "./tool-schemas.js";

/** Each sets `valid` from `tools`. */
const FROM_COLD = [
  `const guard = (await import("capsift/tools")).createToolGuard(tools);
   const valid = tools.every(({ name, call }) => guard.checkInputText(name, call).valid);`,
  `const { Ajv2020 } = await import("ajv/dist/2020.js");
   const ajv = (await import("ajv-formats")).default(new Ajv2020({ allErrors: true }));
   const valid = tools.every(({ inputSchema, call }) => ajv.compile(inputSchema)(JSON.parse(call)));`,
  `const { Validator } = await import("@cfworker/json-schema");
   const valid = tools.every(({ inputSchema, call }) =>
     new Validator(inputSchema, "2020-12", false).validate(JSON.parse(call)).valid);`,
];

export function benchmarkTools(): void {
  const tools = toolsWithCalls(200);
  const [cold, plain, warm] = [fromCold(tools), fromCold(toolsWithCalls(200, false)), whenWarm(tools)];
  const rows = (peer: number, coldTarget?: number, warmTarget?: number) => [
    {
      name: "A new process, to a verdict for each of 200 tools",
      ours: cold[0] ?? 0,
      peer: cold[peer] ?? 0,
      target: coldTarget,
    },
    { name: "The same with no patterns", ours: plain[0] ?? 0, peer: plain[peer] ?? 0, target: coldTarget },
    { name: "A warm call, from JSON text", ours: warm[0] ?? 0, peer: warm[peer] ?? 0, target: warmTarget },
  ];
  printTable("Tool calls", "Ajv", rows(1, 6, 1));
  printTable("Tool calls", "@cfworker/json-schema", rows(2, 0.33, 1));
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
