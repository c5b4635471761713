// In the place of pkg/node/write/index.ts. A write to memory cannot fail.

import type * as Real from "@pkg/node/write/index.ts";
import { store } from "./memory.ts";

export class WriteError extends Error {}

export const writeFile: typeof Real.writeFile = async ({ path, content }) => {
  if (typeof content !== "string") throw new TypeError("The playground writes only text.");
  store(path, content);
};
