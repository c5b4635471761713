// In the place of `node:path`. A relative path starts from the working folder of the disk in memory.

import * as pathe from "pathe";
import { workingFolder } from "./memory.ts";

export { basename, dirname, isAbsolute, join, sep } from "pathe";

export const resolve = (...parts: string[]) => pathe.resolve(workingFolder(), ...parts);
export const relative = (from: string, to: string) => pathe.relative(resolve(from), resolve(to));
