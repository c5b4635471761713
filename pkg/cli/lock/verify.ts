import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Change, Installed } from "../../api/index.js";
import { section } from "../../draw/pieces.js";
import { count, printableJson } from "../../draw/terminal.js";
import { verifyProject, verifySkillsLock } from "../../node/index.js";
import { LOCK } from "../../node/install/project.js";
import { Exit, parseFlags, UsageError, wantsJson } from "../command.js";
import { print } from "../print.js";

const NAMES = [LOCK, "skills-lock.json", "skills.lock.json"];

const OF_FILES: Record<Change["state"], string> = {
  edited: "Edited",
  missing: "Missing",
  extra: "Extra",
  mode: "With the wrong executable bit",
  outdated: "From another version",
  dropped: "No longer in the lock",
};

const OF_SKILLS: Record<Exclude<Installed, "same">, string> = {
  missing: "Missing",
  different: "Different from what was hashed. That is no proof of an edit, since the hash is of the source",
  "line-ends": "The same but for line endings",
  present: "There, with no hash that can be compared",
};

export async function verify(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, { strict: { type: "boolean" }, format: { type: "string" } });
  const isJson = wantsJson(values.format);
  const [path = NAMES.find(existsSync), ...others] = positionals;
  if (path === undefined) throw new UsageError(`There is no lock here. Name one, such as ${LOCK}.`);
  if (others.length > 0) throw new UsageError("Give one lock at a time.");
  const { text, ...result } =
    basename(path) === LOCK ? await ofCapabilities(dirname(path)) : ofSkills(path, values.strict);
  print(isJson ? printableJson(result) : text);
  return result.ok ? Exit.Well : Exit.Findings;
}

async function ofCapabilities(folder: string) {
  const verdict = await verifyProject(folder);
  const { ok, capabilities, problems } = verdict;
  const sections = Object.entries(OF_FILES).map(([state, title]) =>
    section(
      title,
      problems.filter((one) => one.state === state).map(({ path }) => path),
    ),
  );
  const last = ok
    ? `Verified: ${count(capabilities, "capability", "capabilities")}, installed as locked.`
    : `Not verified: ${count(problems.length, "file")}. "capsift install" mends what is its own, and with --force the rest.`;
  return { ...verdict, text: `${sections.join("")}${last}\n` };
}

function ofSkills(path: string, isStrict = false) {
  const skills = verifySkillsLock(path);
  const having = (state: string) => skills.filter((skill) => skill.state === state);
  const sections = Object.entries(OF_SKILLS).map(([state, title]) =>
    section(
      title,
      having(state).map(({ key, folder }) => (folder ? `${key}  ${folder}` : key)),
    ),
  );
  const ok = having("missing").length + (isStrict ? having("different").length : 0) === 0;
  const last = `${skills.length - having("missing").length} of ${count(skills.length, "skill")} installed, ${having("same").length} known to be unchanged.`;
  return { ok, skills, text: `${sections.join("")}${last}\n` };
}
