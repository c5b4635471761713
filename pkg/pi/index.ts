// capsift as an extension of the Pi coding agent.

import { afterWrite } from "./after-write.js";
import { checkTool } from "./check.js";
import type { Pi } from "./host.js";
import { installTool } from "./install.js";
import { resolveTool } from "./resolve.js";
import { siftTool } from "./sift.js";

export default function activate(pi: Pi): void {
  pi.registerTool(checkTool);
  pi.registerTool(resolveTool);
  pi.registerTool(installTool);
  pi.registerTool(siftTool);
  pi.on("tool_result", afterWrite);
}
