// The generator. It knows nothing of capsift's schemas or its table of hosts.

import type { Tree } from "../tree.js";
import { mcpTrees } from "./mcp.js";
import { pluginTrees } from "./plugins.js";
import { skillTrees } from "./skills.js";

/** The seed of the committed record. */
export const SEED = 1;

export const generate = (seed = SEED): Tree[] => [...skillTrees(seed), ...pluginTrees(seed), ...mcpTrees()];
