import type { Change } from "../api/index.js";
import type { InstallProjectResult, ProjectPlan } from "../node/index.js";
import { section } from "./pieces.js";
import { drawSolution } from "./solution.js";
import { count, printable } from "./terminal.js";

const MOST_FILES_SHOWN = 40;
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
  const sign = ({ action, state }: Change) => (action === "remove" ? "-" : state === "missing" ? "+" : "~");
  const line = (change: Change) =>
    `${sign(change)} ${change.path}${isUsers(change) ? ` (${change.state} by you)`.replace("extra", "added") : ""}`;
  const done = changes.filter(({ action }) => action === "write" || action === "remove");
  const files = lockChanged || isDryRun ? done : done.filter((change) => isUsers(change) || change.action === "remove");
  // Nothing goes without being named.
  const shown = files.filter(
    (change, at) => isDryRun || at < MOST_FILES_SHOWN || change.action === "remove" || isUsers(change),
  );
  const more = files.length > shown.length ? [`and ${files.length - shown.length} more, which --dry-run lists`] : [];
  return [
    section("Versions", moves),
    section("Files", [...shown.map(line), ...more]),
    lockChanged ? drawSolution(plan, Object.keys(dependencies)) : "",
    section("Yours, and kept", paths("keep")),
    section("In the way", paths("conflict")),
  ].join("");
}

const isUsers = ({ state }: Change) => state === "edited" || state === "extra";

export function drawInstalled(
  { ok, explanation, packages, changes, lockChanged, permissions }: InstallProjectResult,
  isDryRun = false,
): string {
  if (!ok) return `${explanation?.split("\n").map(printable).join("\n")}\nNothing was changed.\n`;
  const [written, removed, kept] = (["write", "remove", "keep"] as const).map(
    (action) => changes.filter((change) => change.action === action).length,
  );
  if (isDryRun) {
    const approval = permissions.some(({ isNew }) => isNew) ? " The new permissions will need approval." : "";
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
