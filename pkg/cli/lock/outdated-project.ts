// `lock outdated` for our own lock and for a skills-lock.json.

import { basename, dirname } from "node:path";
import { section } from "../../draw/pieces.js";
import { count, printableJson } from "../../draw/terminal.js";
import {
  checkOutdatedProject,
  checkOutdatedSkills,
  type OutdatedCapability,
  type SkillFreshness,
} from "../../node/index.js";
import { LOCK } from "../../node/install/project.js";
import { shortCommit } from "../../node/skills/change.js";
import { Exit } from "../command.js";
import { print } from "../print.js";
import { interruptibly } from "../project.js";

export async function ofProject(path: string, registry: string | undefined, isJson: boolean): Promise<Exit> {
  const isOurs = basename(path) === LOCK;
  const capabilities = isOurs ? await checkOutdatedProject(dirname(path), { registry }) : [];
  const all = await interruptibly((signal) => checkOutdatedSkills(path, { signal }));
  const skills = all.filter(({ status }) => status !== "current");
  const text =
    (drawCapabilities(capabilities) + drawSkills(skills, all.length, isOurs)).trimEnd() || "All is up to date.";
  const ofSkills = all.length > 0 && { skills, current: all.length - skills.length };
  print(isJson ? printableJson({ capabilities, ...ofSkills }) : `${text}\n`);
  if (skills.some(({ status }) => status === "unreachable")) return Exit.CouldNotRun;
  return capabilities.length > 0 || skills.some(({ status }) => status !== "not-checked") ? Exit.Findings : Exit.Well;
}

function drawCapabilities(capabilities: OutdatedCapability[]): string {
  const lines = (key: "wanted" | "latest") =>
    capabilities
      .filter((one) => one[key] && one[key] !== one.locked && (key === "wanted" || one.latest !== one.wanted))
      .map((one) => `${one.id}  ${one.locked} → ${one[key]}`);
  return (
    section('"capsift install --upgrade" would take', lines("wanted")) +
    section("Newer than the ranges, the host or the policy allow", lines("latest"))
  );
}

function drawSkills(skills: SkillFreshness[], total: number, isOurs: boolean): string {
  if (skills.length === 0) return "";
  const lines = (...statuses: SkillFreshness["status"][]) =>
    skills
      .filter(({ status }) => statuses.includes(status))
      .flatMap(({ name, locked, newest, detail }) => {
        const commits = `${locked ? `${shortCommit(locked)} ` : ""}${newest ? `→ ${shortCommit(newest)}` : ""}`;
        return `${name}  ${detail ?? commits}`.trimEnd().split("\n");
      });
  const changed = lines("changed");
  const review = `${isOurs ? "" : 'After "capsift import", '}"capsift install --upgrade --diff" shows what has changed.`;
  return [
    section("Changed in their sources", changed),
    section("Gone from their sources", lines("gone")),
    section("Not checked", lines("not-checked", "unreachable")),
    `${total - skills.length} of ${count(total, "skill")} up to date. ${changed.length > 0 ? review : ""}`,
  ].join("");
}
