// Prints the tables of docs/performance.md. Each peer runs beside capsift, in the same run.

import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { benchmarkAgent } from "./agent.js";
import { benchmarkEditing } from "./editing.js";
import { benchmarkGit } from "./git.js";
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
  agent: benchmarkAgent,
  skills: benchmarkSkills,
  verify: benchmarkVerify,
  install: benchmarkInstall,
  git: benchmarkGit,
  editing: benchmarkEditing,
};

// Where this is set, each new Node reads a bundle of certificates before it runs any script. No benchmark needs one.
delete process.env.NODE_EXTRA_CA_CERTS;

const named = process.argv.slice(2);
const stray = named.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (stray) throw new Error(`There is no benchmark "${stray}". They are ${Object.keys(BENCHMARKS).join(", ")}.`);

if (named.length === 1) {
  await BENCHMARKS[named[0] as keyof typeof BENCHMARKS]();
} else {
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
  // On Linux the peak memory of a process starts at the size of its parent, so each benchmark gets a new one.
  for (const name of named.length > 0 ? named : Object.keys(BENCHMARKS)) {
    execFileSync(process.execPath, [...process.execArgv, fileURLToPath(import.meta.url), name], { stdio: "inherit" });
  }
}
