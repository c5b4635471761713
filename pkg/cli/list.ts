import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { drawSkill, drawSkillTable } from "../draw/list.js";
import { printable, printableJson } from "../draw/terminal.js";
import { listSkills } from "../node/index.js";
import { findProject, LOCK, REQUIREMENTS } from "../node/install/project.js";
import { type Command, Exit, parseFlags, wantsJson } from "./command.js";
import { print, printAside } from "./print.js";
import { projectFolder } from "./project.js";

/** What marks the top of a project, which need not have a file of ours. */
const MARKS = [REQUIREMENTS, LOCK, "skills-lock.json", ".git"];
const CAVEAT = "Uses are what was seen in the files, and no proof that there are no others.\n";

export const list: Command = {
  summary: "Show each skill's source, state, tokens and uses",
  help: `Usage: capsift list [NAME|PATH...] [options]

Lists every skill that the project's hosts find, locked or not. It uses no network.
With a NAME it shows what that skill uses: each program, host, variable and grant, with its file and line.
A PATH does the same for a skill's folder, its SKILL.md, or a folder with skills in it, installed or not.

  --format FORMAT  pretty (the default) or json
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, { format: { type: "string" } });
    const isJson = wantsJson(values.format);
    const paths = positionals.filter(isPath);
    const names = positionals.filter((word) => !paths.includes(word));
    const { skills } = listSkills(projectFolder(MARKS), {
      names,
      paths: paths.map((path) => resolve(path)),
      onUnread: (path, cause) => printAside(`${printable(`note: ${path} was not read, since ${cause}`)}\n`),
    });

    if (isJson) print(printableJson({ skills }));
    else if (positionals.length > 0) print([...skills.map(drawSkill), CAVEAT].join("\n"));
    else if (skills.length > 0) print(`${drawSkillTable(skills)}"capsift list NAME" shows what a skill uses.\n`);
    else print('The hosts find no skills in this project. "capsift list PATH" shows those in any folder.\n');
    return Exit.Well;
  },
};

/** A bare word is the name of a skill, unless the project has none of that name and there is such a file. */
function isPath(word: string): boolean {
  const isOwn = () =>
    listSkills(findProject(".", MARKS)).skills.some(
      ({ name, paths }) => name === word || paths.some((path) => basename(path) === word),
    );
  return /[/\\]|^\./.test(word) || (existsSync(word) && !isOwn());
}
