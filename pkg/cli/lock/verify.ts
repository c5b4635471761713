import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Installed, LockedSkill } from "../../api/index.js";
import { countPackages } from "../../draw/install.js";
import { section } from "../../draw/pieces.js";
import { count, printableJson } from "../../draw/terminal.js";
import { type ProjectVerdict, verifyProject, verifySkillsLock } from "../../node/index.js";
import { LOCK, SKILLS_LOCK } from "../../node/install/project.js";
import { entriesBeside } from "../../node/install/skills-lock.js";
import { Exit, parseFlags, UsageError, wantsJson } from "../command.js";
import { print } from "../print.js";
import { projectFolder } from "../project.js";

const NAMES = [LOCK, SKILLS_LOCK, "skills.lock.json"];

const OF_FILES: Record<ProjectVerdict["problems"][number]["state"], string> = {
  untrue: "The lock is wrong",
  unsafe: "Unsafe",
  edited: "Edited",
  damaged: "Emptied, or with other line endings",
  missing: "Missing",
  extra: "Extra",
  mode: "With the wrong executable bit",
  outdated: "From another version",
  dropped: "No longer in the lock",
};

const OF_SKILLS: Record<Exclude<Installed, "same">, string> = {
  missing: "Missing",
  edited: "Edited, since its other copies differ from this one",
  different: "Different from what was hashed",
  "line-ends": "The same but for line endings",
  present: "There, with no hash that can be compared",
};

const FAILING: Installed[] = ["missing", "edited", "different"];

const IF_DIFFERENT = `An edit or a formatter changes the hash, and so does a file that the skills CLI leaves out of its copy.
hint: "capsift install" fetches the sources of a skills-lock.json, after which a true copy verifies. It names the files
that differ in any other, and with --force restores them.
`;

/** With no path, all the locks in this folder. */
export async function verify(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, { strict: { type: "boolean" }, format: { type: "string" } });
  const isJson = wantsJson(values.format);
  if (positionals.length > 1) throw new UsageError("Give one lock at a time.");
  const locksIn = (folder: string) => NAMES.map((name) => join(folder, name)).filter(existsSync);
  const paths = positionals.length > 0 ? positionals : locksIn(projectFolder(NAMES));
  if (paths.length === 0) throw new UsageError(`There is no lock here. Name one, such as ${LOCK}.`);

  const ours = paths.find((path) => basename(path) === LOCK);
  const project = ours === undefined ? undefined : await verifyProject(dirname(ours));
  const others = paths.filter((path) => path !== ours);
  // Where both locks have a skill, ours counts, as it does in an install. But only the other finds every copy.
  const isOurs = ({ name }: { name: string }) => project?.lockedSkills?.includes(name);
  const superseded = new Set(ours && entriesBeside(dirname(ours)).flatMap((entry) => (isOurs(entry) ? entry.key : [])));
  const counts = (path: string, { key, state }: LockedSkill) =>
    basename(path) !== SKILLS_LOCK || !superseded.has(key) || state === "edited";
  const own = others.flatMap((path) => verifySkillsLock(path).filter((skill) => counts(path, skill)));
  const skills = own.length > 0 || !project ? own : undefined;
  const ok = project?.ok !== false && !own.some(({ state }) => FAILING.includes(state));
  const texts = [project && drawProject(project), skills && drawSkills(skills)];
  print(isJson ? printableJson({ ...project, ok, skills }) : texts.filter(Boolean).join("\n"));
  return ok ? Exit.Well : Exit.Findings;
}

function drawProject({ ok, capabilities, lockedSkills = [], problems }: ProjectVerdict): string {
  if (ok) return `Verified: ${countPackages(capabilities, lockedSkills.length)}, installed as locked.\n`;
  const sections = Object.entries(OF_FILES).map(([state, title]) =>
    section(
      title,
      problems.filter((one) => one.state === state).flatMap(({ path, detail = path }) => detail.split("\n")),
    ),
  );
  const has = (state: string) => problems.some((problem) => problem.state === state);
  const last = has("untrue")
    ? 'the lock. "capsift install --dry-run" shows what mending it would change.'
    : has("unsafe")
      ? "a file is unsafe. Upgrade or remove what it came with, or lower the rule in capsift.config.json if you trust it."
      : `${count(problems.length, "file")}. "capsift install" mends what is its own, and with --force the rest.`;
  return `${sections.join("")}Not verified: ${last}\n`;
}

function drawSkills(skills: LockedSkill[]): string {
  const having = (state: string) => skills.filter((skill) => skill.state === state);
  const sections = Object.entries(OF_SKILLS).map(([state, title]) =>
    section(
      title,
      having(state).map(({ key, folder }) => (folder ? `${key}  ${folder}` : key)),
    ),
  );
  const [missing, same] = [having("missing").length, having("same").length];
  const differing = having("different").length + having("edited").length;
  const tally = `${skills.length - missing} of ${count(skills.length, "skill")} installed, ${same} known to be unchanged.`;
  const ifMissing =
    missing > 0
      ? 'hint: "capsift install" restores a skills-lock.json. For another lock, use the tool that wrote it.\n'
      : "";
  return `${sections.join("")}${tally}\n${differing > 0 ? IF_DIFFERENT : ""}${ifMissing}`;
}
