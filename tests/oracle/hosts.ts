// How to ask each host what it has loaded. None of them calls a model or starts a server.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Verdict } from "./record.js";
import { run, type Sandbox } from "./sandbox.js";
import type { Host } from "./tree.js";

interface Driver {
  package: string;
  /** Each skill, as the host describes it. */
  skills(sandbox: Sandbox): Promise<string[]>;
  /** The servers, as the host prints them. */
  servers(sandbox: Sandbox): Promise<string>;
}

const installed = (path: string) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));
const CLAUDE = installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
const CODEX = [process.execPath, installed("@openai/codex/bin/codex.js"), "-c", "analytics.enabled=false"];
const COPILOT = installed(`@github/copilot-linux-${process.arch}/copilot`);
const OPENCODE = installed(`opencode-linux-${process.arch}/bin/opencode`);
const PI = installed("@earendil-works/pi-coding-agent/dist");

const lineWith = (output: string, text: string) => JSON.parse(output.split("\n").find((it) => it.includes(text)) ?? "");
/** Without the body, which OpenCode gives too. */
const printed = (skills: object[]) => skills.map((skill) => JSON.stringify({ ...skill, content: undefined }));
const script = (sandbox: Sandbox, code: string) => run(sandbox, [process.execPath, "--input-type=module", "-e", code]);

/** Codex reads a project's configuration only if the user's own trusts it. */
function trustForCodex({ home, project }: Sandbox) {
  mkdirSync(join(home, ".codex"), { recursive: true });
  writeFileSync(join(home, ".codex/config.toml"), `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`);
}

export const DRIVERS: Record<Host, Driver> = {
  "claude-code": {
    package: "@anthropic-ai/claude-code",
    async skills(sandbox) {
      const command = [CLAUDE, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"];
      const input = [{ type: "control_request", request_id: "1", request: { subtype: "initialize" } }];
      const { response } = lineWith(await run(sandbox, command, { input }), "control_response");
      return printed(response.response.commands);
    },
    servers: (sandbox) => run(sandbox, [CLAUDE, "mcp", "get", "notes"]),
  },
  codex: {
    package: "@openai/codex",
    async skills(sandbox) {
      trustForCodex(sandbox);
      const input = [
        { id: 1, method: "initialize", params: { clientInfo: { name: "capsift", version: "1" } } },
        { id: 2, method: "skills/list", params: { cwds: [sandbox.project] } },
      ];
      const { result } = lineWith(await run(sandbox, [...CODEX, "app-server"], { input, until: '"id":2' }), '"id":2');
      return printed(result.data[0].skills);
    },
    servers(sandbox) {
      trustForCodex(sandbox);
      return run(sandbox, [...CODEX, "mcp", "get", "notes", "--json"]);
    },
  },
  copilot: {
    package: "@github/copilot",
    async skills(sandbox) {
      const skills = JSON.parse(await run(sandbox, [COPILOT, "skill", "list", "--json"]));
      return printed(skills);
    },
    servers: (sandbox) => run(sandbox, [COPILOT, "mcp", "list", "--json"]),
  },
  opencode: {
    package: "opencode-ai",
    async skills(sandbox) {
      // Into a pipe, OpenCode exits before it has written all of a long list.
      const list = join(sandbox.home, "skills.json");
      await run(sandbox, ["sh", "-c", '"$0" debug skill --pure > "$1"', OPENCODE, list]);
      return printed(JSON.parse(readFileSync(list, "utf8")));
    },
    servers: (sandbox) => run(sandbox, [OPENCODE, "debug", "config", "--pure"]),
  },
  pi: {
    package: "@earendil-works/pi-coding-agent",
    async skills(sandbox) {
      const code = `import { DefaultResourceLoader } from ${JSON.stringify(`${PI}/index.js`)};
        const loader = new DefaultResourceLoader({ cwd: process.cwd(), agentDir: process.env.HOME + "/.pi/agent" });
        await loader.reload();
        console.log(JSON.stringify(loader.getSkills().skills));`;
      return printed(JSON.parse(await script(sandbox, code)));
    },
    servers(sandbox) {
      const code = `import { loadMcpConfig } from ${JSON.stringify(`${PI}/extensions/mcp/config.js`)};
        const agentDir = process.env.HOME + "/.pi/agent";
        console.log(JSON.stringify(loadMcpConfig({ cwd: process.cwd(), agentDir, projectTrusted: true }).servers));`;
      return script(sandbox, code);
    },
  },
};

export const versionOf = (host: Host): string =>
  JSON.parse(readFileSync(installed(`${DRIVERS[host].package}/package.json`), "utf8")).version;

/** What `claude plugin validate` makes of a plugin or a marketplace, and its words. */
export async function validate(sandbox: Sandbox): Promise<[Verdict, string]> {
  const output = await run(sandbox, [CLAUDE, "plugin", "validate", "--json", sandbox.project]);
  const said: string[] = [];
  const { success } = JSON.parse(output, (key, value) => {
    if (key === "errors" || key === "warnings") said.push(...value.map(({ message }: Error) => message));
    return value;
  });
  const words = said.join(" | ");
  if (!success) return ["rejected", words];
  if (words.includes("ignored at")) return ["partial", words];
  return [words ? "warned" : "loaded", words];
}
