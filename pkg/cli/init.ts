import { printable } from "../draw/terminal.js";
import { SCAFFOLDS, scaffold } from "../node/scaffold.js";
import { type Command, Exit, parseFlags, UsageError } from "./command.js";
import { print } from "./print.js";

export const init: Command = {
  summary: "Start a skill, a capability or a plugin",
  help: `Usage: capsift init skill NAME
       capsift init plugin NAME
       capsift init capability [PUBLISHER/]NAME

Makes the folder NAME, with files that pass "capsift check --strict". It never replaces a file.
For a skill or a plugin, NAME can be a path, such as .claude/skills/tidy-receipts.
`,

  async run(args) {
    const [sort = "", name, ...rest] = parseFlags(args, {}).positionals;
    if (!Object.hasOwn(SCAFFOLDS, sort) || !name || rest.length > 0) {
      throw new UsageError(`After "init" comes one of ${Object.keys(SCAFFOLDS).join(", ")}, and then a name.`);
    }
    const paths = await scaffold(sort as keyof typeof SCAFFOLDS, name);
    print(paths.map((path) => `Wrote ${printable(path)}\n`).join(""));
    if (sort === "capability") print('After each edit, run "capsift verify --write" in that folder.\n');
    return Exit.Well;
  },
};
