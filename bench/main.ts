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

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
benchmarkValidation();
benchmarkValidators();
benchmarkTools();
benchmarkResolve();
benchmarkMerge();
await benchmarkSift();
benchmarkSkills();
benchmarkVerify();
await benchmarkInstall();
await benchmarkEditing();
