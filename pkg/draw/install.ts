import type { Change } from "../api/index.js";
import type { InstallProjectResult, ProjectPlan } from "../node/index.js";
import { toApprove } from "../node/install/index.js";
import { describeFinding } from "../node/install/pipeline.js";
import { section } from "./pieces.js";
import { drawSolution } from "./solution.js";
import { count, printable } from "./terminal.js";

const capabilities = (number: number) => count(number, "capability", "capabilities");

/** An install that only follows the lock has nothing to decide, and shows only what is in its way. */
export function drawProjectPlan(plan: ProjectPlan, isDryRun = false): string {
  const { dependencies, versions, changes, lockChanged } = plan;
  const moves = versions.map(({ id, from, to }) =>
    from && to ? `~ ${id} ${from} → ${to}` : to ? `+ ${id} ${to}` : `- ${id} ${from}`,
  );
  const paths = (action: Change["action"]) =>
    changes
      .filter((change) => change.action === action)
      .map(({ path, state }) => `${path} (${state === "dropped" ? "not in the lock" : state})`);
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
    section("Files", [...byFolder(written), ...changes.filter(isNamed).map(line)]),
    lockChanged ? drawSolution(plan, Object.keys(dependencies)) : "",
    drawFindings(plan),
    section("Yours, and kept", paths("keep")),
    section("In the way", paths("conflict")),
  ].join("");
}

/** A line for each capability, and one for each skill with all its copies. */
function byFolder(changes: Change[]): string[] {
  const groups = new Map<string, { sign: string; folders: Set<string>; files: Set<string> }>();
  for (const { path, folder, state, file } of changes) {
    const isSkill = !folder.endsWith(`/${file?.capability}`);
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

export function drawInstalled(
  { ok, explanation, packages, changes, lockChanged, permissions, findings }: InstallProjectResult,
  isDryRun = false,
): string {
  if (!ok) return `${explanation?.split("\n").map(printable).join("\n")}\nNothing was changed.\n`;
  const [written, removed, kept] = (["write", "remove", "keep"] as const).map(
    (action) => changes.filter((change) => change.action === action).length,
  );
  if (isDryRun) {
    const what = toApprove({ permissions, findings });
    const approval = what && ` The new ${what} will need approval.`;
    return `This was a dry run. Nothing was changed.${approval}\n`;
  }
  const work = [
    written && `wrote ${count(written, "file")}`,
    removed && `removed ${count(removed, "file")}`,
    lockChanged && "saved the lock",
  ];
  const sentences = [
    `${capabilities(packages.length)} installed: ${work.filter(Boolean).join(", ") || "there was nothing to do"}.`,
  ];
  if (kept)
    sentences.push(
      `${count(kept, "file")} of yours ${kept === 1 ? "differs" : "differ"} from the lock, and ${kept === 1 ? "was" : "were"} kept.`,
    );
  return `${sentences.join(" ")}\n`;
}
