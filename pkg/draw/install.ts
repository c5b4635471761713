import type { Change } from "../api/index.js";
import type { InstallProjectResult, ProjectPlan } from "../node/index.js";
import { describeFinding } from "../node/install/pipeline.js";
import { toApprove } from "../node/install/plan.js";
import { drawDiagnostics, section } from "./pieces.js";
import { drawSkillChanges, drawUnproven } from "./skills.js";
import { drawSolution } from "./solution.js";
import { count, printable } from "./terminal.js";

const NO_FOLDER = "a link, or the file that git makes of one without core.symlinks";

/** As in "1 capability and 2 skills". */
export function countPackages(capabilities: number, skills: number, isOfSkills = skills > 0): string {
  const own = count(capabilities, "capability", "capabilities");
  return !isOfSkills ? own : `${capabilities > 0 ? `${own} and ` : ""}${count(skills, "skill")}`;
}

/** An install that only follows the lock has nothing to decide, and shows only what is in its way. */
export function drawProjectPlan(plan: ProjectPlan, isDryRun = false): string {
  const { dependencies, versions, changes, lockChanged } = plan;
  // What a skill uses stands with its other facts.
  const permissions = plan.permissions.filter(({ capability }) => !plan.skills.includes(capability));
  const moves = versions.map(({ id, from, to }) =>
    from && to ? `~ ${id} ${from} → ${to}` : to ? `+ ${id} ${to}` : `- ${id} ${from}`,
  );
  const paths = (action: Change["action"]) =>
    changes
      .filter((change) => change.action === action)
      .map(
        ({ path, folder, state }) =>
          `${path} (${path === folder ? NO_FOLDER : state === "dropped" ? "not in the lock" : state})`,
      );
  // Nothing goes without being named.
  const isNamed = (change: Change) => change.action === "remove" || (change.action === "write" && isUsers(change));
  const line = (change: Change) =>
    `${change.action === "remove" ? "-" : "~"} ${change.path}${isUsers(change) ? ` (${change.state} by you)`.replace("extra", "added") : ""}`;
  const written = changes.filter(
    (change) =>
      change.action === "write" && !isNamed(change) && (lockChanged || isDryRun || change.state === "damaged"),
  );
  return [
    section("Versions", moves),
    drawSkillChanges(plan.skillChanges),
    section("Files", [...byFolder(written), ...changes.filter(isNamed).map(line)]),
    lockChanged ? drawSolution({ ...plan, permissions }, Object.keys(dependencies)) : "",
    drawFindings(plan),
    section("Yours, and kept", paths("keep")),
    section("In the way", paths("conflict")),
    drawUnproven(plan.unproven),
    ...plan.notes.map((note) => `note: ${printable(note)}\n`),
  ].join("");
}

/** A line for each capability, and one for each skill with all its copies. */
function byFolder(changes: Change[]): string[] {
  const groups = new Map<string, { sign: string; folders: Set<string>; files: Set<string> }>();
  for (const { path, folder, state, file } of changes) {
    const isSkill = !file?.capability.includes("/") || !folder.endsWith(`/${file.capability}`);
    const key = `${file?.capability} ${isSkill && folder.slice(folder.lastIndexOf("/"))}`;
    const group = groups.get(key) ?? { sign: "+", folders: new Set(), files: new Set() };
    groups.set(key, group);
    group.folders.add(folder);
    group.files.add(path.slice(folder.length));
    if (state !== "missing") group.sign = "~";
  }
  return [...groups.values()].map(
    ({ sign, folders, files }) => `${sign} ${[...folders].join(", ")} (${count(files.size, "file")})`,
  );
}

export function drawFindings({ findings }: Pick<ProjectPlan, "findings">): string {
  const lines = (severity: string) =>
    findings
      .filter((found) => found.severity === severity)
      .map((found) => `${found.capability}: ${describeFinding(found.path, found)}`);
  return section("Unsafe", lines("error")) + section("Safety warnings", lines("warning"));
}

const isUsers = ({ state }: Change) => state === "edited" || state === "extra";

export function drawInstalled(result: InstallProjectResult, isDryRun = false): string {
  const { ok, reason, explanation = "", packages, skills, changes, lockChanged } = result;
  const failure = ok ? "" : `${explanation.split("\n").map(printable).join("\n")}\n`;
  // A manifest that was passed over may be the one that is missing.
  const warnings = reason === "unsatisfiable" ? result.diagnostics.filter(({ severity }) => severity !== "info") : [];
  const causes = drawDiagnostics(warnings, (source) => [source, ""]);
  if (!ok && reason !== "unproven") return `${causes}${failure}Nothing was changed.\n`;
  const [written, removed, kept] = (["write", "remove", "keep"] as const).map(
    (action) => changes.filter((change) => change.action === action).length,
  );
  if (isDryRun) {
    const what = toApprove(result);
    const approval = what && ` The new ${what} will need approval.`;
    return `${failure}This was a dry run. Nothing was changed.${approval}\n`;
  }
  const work = [
    written && `wrote ${count(written, "file")}`,
    removed && `removed ${count(removed, "file")}`,
    lockChanged && "saved the lock",
  ];
  const isOfSkills = skills.length + result.skillChanges.length + result.unproven.length > 0;
  const sentences = [
    `${countPackages(packages.length, skills.length, isOfSkills)} installed: ${work.filter(Boolean).join(", ") || "there was nothing to do"}.`,
  ];
  if (kept)
    sentences.push(
      `${count(kept, "file")} of yours ${kept === 1 ? "differs" : "differ"} from the lock, and ${kept === 1 ? "was" : "were"} kept. --force undoes that.`,
    );
  return `${sentences.join(" ")}\n${failure}`;
}
