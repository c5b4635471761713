// capsift as an extension of the Pi coding agent.

import { afterWrite } from "./after-write.js";
import { checkTool } from "./check.js";
import { command } from "./command.js";
import type { Pi } from "./host.js";
import { installTool } from "./install.js";
import { OwnSkills } from "./own-skills.js";
import { resolveTool } from "./resolve.js";
import { siftTool } from "./sift.js";
import { suggest } from "./suggest.js";

export default function activate(pi: Pi): void {
  const skills = new OwnSkills(pi);
  pi.registerTool(checkTool);
  pi.registerTool(resolveTool);
  pi.registerTool(installTool);
  pi.registerTool(siftTool(skills));
  pi.registerCommand("capsift", command);
  pi.on("before_agent_start", ({ prompt }) => suggest(skills, prompt));
  pi.on("tool_result", afterWrite);
}
