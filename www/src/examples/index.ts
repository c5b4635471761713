import type { View } from "../state/inputs.ts";
import { CHECK_EXAMPLES } from "./check.ts";
import type { Examples } from "./example.ts";
import { MERGE_EXAMPLES } from "./merge.ts";
import { RESOLVE_EXAMPLES } from "./resolve.ts";
import { SIFT_EXAMPLES } from "./sift.ts";
import { TOOLS_EXAMPLES } from "./tools.ts";

export const EXAMPLES: { [V in View]: Examples<V> } = {
  check: CHECK_EXAMPLES,
  resolve: RESOLVE_EXAMPLES,
  merge: MERGE_EXAMPLES,
  sift: SIFT_EXAMPLES,
  tools: TOOLS_EXAMPLES,
};
