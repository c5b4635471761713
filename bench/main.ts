// Prints the tables of docs/performance.md. Each peer runs beside capsift, in the same run.

import { cpus } from "node:os";
import { benchmarkEditing } from "./editing.js";
import { benchmarkInstall } from "./install.js";
import { benchmarkMerge } from "./merge.js";
import { benchmarkResolve } from "./resolve.js";
import { benchmarkSift } from "./sift.js";
import { benchmarkSkills } from "./skills.js";
import { benchmarkTools } from "./tools.js";
import { benchmarkValidation } from "./validate.js";
import { benchmarkValidators } from "./validators.js";
import { benchmarkVerify } from "./verify.js";
import { benchmarkWorst } from "./worst.js";

const BENCHMARKS = {
  validation: benchmarkValidation,
  validators: benchmarkValidators,
  worst: benchmarkWorst,
  tools: benchmarkTools,
  resolve: benchmarkResolve,
  merge: benchmarkMerge,
  sift: benchmarkSift,
  skills: benchmarkSkills,
  verify: benchmarkVerify,
  install: benchmarkInstall,
  editing: benchmarkEditing,
};

const named = process.argv.slice(2);
const stray = named.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (stray) throw new Error(`There is no benchmark "${stray}". They are ${Object.keys(BENCHMARKS).join(", ")}.`);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (named.length === 0 || named.includes(name)) await benchmark();
}
