import { existsSync } from "node:fs";
import { withoutCredentials } from "#engine";
import { printable } from "../draw/terminal.js";
import { hostsOf, REQUIREMENTS } from "../node/install/project.js";
import { SCAFFOLDS, scaffold } from "../node/scaffold.js";
import { writeFile } from "../node/write/index.js";
import { type Command, Exit, parseFlags, refuseFlags, UsageError } from "./command.js";
import { noteUnsavedCredentials } from "./install.js";
import { print } from "./print.js";

export const init: Command = {
  summary: "Start a project, a skill, a capability or a plugin",
  help: `Usage: capsift init [--registry DIR|URL]
       capsift init skill NAME
       capsift init plugin NAME
       capsift init capability [PUBLISHER/]NAME

Alone, it writes a capabilities.json here. Otherwise it makes the folder NAME,
with files that pass "capsift check --strict". It never replaces a file.
For a skill or a plugin, NAME can be a path, such as .claude/skills/tidy-receipts.
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, { registry: { type: "string" } });
    if (positionals.length === 0) return startProject(values.registry);
    const [kind = "", name, ...rest] = positionals;
    if (!Object.hasOwn(SCAFFOLDS, kind) || !name || rest.length > 0) {
      throw new UsageError(`After "init" comes one of ${Object.keys(SCAFFOLDS).join(", ")}, and then a name.`);
    }
    refuseFlags(values, ["registry"], `is for a project, and not for a ${kind}`);
    const paths = await scaffold(kind as keyof typeof SCAFFOLDS, name);
    print(paths.map((path) => `Wrote ${printable(path)}\n`).join(""));
    if (kind === "capability")
      print(
        'Replace the placeholders, and choose a licence. After each edit, run "capsift verify --write" in that folder.\n',
      );
    return Exit.Well;
  },
};

async function startProject(given: string | undefined): Promise<Exit> {
  const registry = given && withoutCredentials(given);
  if (existsSync(REQUIREMENTS)) throw new Error(`${REQUIREMENTS} is already there.`);
  const skillsFor = hostsOf(".", ["generic"]);
  const content = `${JSON.stringify({ dependencies: {}, registry, skillsFor }, null, 2)}\n`;
  await writeFile({ path: REQUIREMENTS, content, over: null });
  noteUnsavedCredentials(given);
  const ifNoClaude = skillsFor.includes("claude-code") ? "" : ' For Claude Code, add "claude-code" to its "skillsFor".';
  print(`Wrote ${REQUIREMENTS}.${ifNoClaude} Then run "capsift add ID".\n`);
  return Exit.Well;
}
