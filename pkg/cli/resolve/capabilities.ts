import { dirname } from "node:path";
import { type Report, resolveAsync } from "../../api/index.js";
import { drawFindings } from "../../draw/install.js";
import { drawDiagnostics } from "../../draw/pieces.js";
import { drawPathsTo, drawSolution } from "../../draw/solution.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { loadRequirements } from "../../node/index.js";
import { updateOf } from "../../node/install/choose.js";
import { auditForLock } from "../../node/install/packages.js";
import { notApproved, toApprove } from "../../node/install/plan.js";
import { projectOf, rootOf } from "../../node/install/project.js";
import { Supply } from "../../node/install/supply.js";
import { withHostFile } from "../../node/requirements.js";
import { writeFile } from "../../node/write/index.js";
import { ask } from "../ask.js";
import { Exit, UsageError } from "../command.js";
import { print, printAside } from "../print.js";

interface Flags {
  registry?: string;
  host?: string;
  locked?: boolean;
  upgrade?: string[];
  yes?: boolean;
  why?: string;
  "max-steps"?: string;
  isJson: boolean;
}

export async function resolveCapabilities(path: string, report: Report, flags: Flags): Promise<Exit> {
  const requirements = loadRequirements(path);
  const { request: stated, lockPath, registry: named } = requirements;
  const lock = stated.lock ?? undefined;
  const registry = flags.registry ?? named;
  if (registry === undefined && Object.keys(stated.dependencies).length > 0)
    throw new UsageError("Say where the manifests are, with --registry.");
  const request = flags.host === undefined ? stated : withHostFile(stated, flags.host);
  const maxSteps = flags["max-steps"] === undefined ? undefined : Number(flags["max-steps"]);
  if (maxSteps !== undefined && !(Number.isInteger(maxSteps) && maxSteps > 0))
    throw new UsageError("--max-steps takes a whole number.");

  const upgrade = flags.upgrade?.includes("") || flags.upgrade;
  const project = projectOf(rootOf(dirname(path)), requirements, null);
  const supply = new Supply(project, registry, {});
  const { knownIds, passedOver } = supply.hasRegistry ? await supply.registry() : {};
  const result = await resolveAsync({
    ...request,
    knownIds,
    passedOver,
    registry: (id) => supply.manifestsOf(id),
    upgrade,
    maxSteps,
  });
  const show = (text: string, more = {}) => {
    const diagnostics = drawDiagnostics(result.diagnostics, (source) =>
      source === "lock" ? [lockPath, lock ?? ""] : [source, ""],
    );
    print(flags.isJson ? printableJson({ ...result, ...more }) : diagnostics + text);
  };
  if (!result.ok) {
    show(`${result.explanation.split("\n").map(printable).join("\n")}\n`);
    return result.reason === "registry" ? Exit.CouldNotRun : Exit.Findings;
  }
  const unknown = [...(flags.upgrade ?? []), flags.why].find(
    (id) => id && !result.packages.some((chosen) => chosen.id === id) && !lock?.includes(`"${id}"`),
  );
  if (unknown) throw new UsageError(`Nothing here depends on ${unknown}.`);

  const { lockChanged } = updateOf(project).settle(result);
  const shouldWrite = lockChanged && !flags.locked && flags.why === undefined;
  const { findings, stop, unaudited } = shouldWrite
    ? await auditForLock(project, result.packages, supply)
    : { findings: [] };
  const roots = Object.keys(request.dependencies);
  const drawing = flags.why === undefined ? drawSolution(result, roots) : drawPathsTo(flags.why, result, roots);
  if (!flags.isJson) show(drawing + drawFindings({ findings }));
  const end = (text: string, more = {}) =>
    flags.isJson ? show("", { findings, lockChanged, ...more }) : print(`${text}\n`);

  const gains = { permissions: result.permissions, findings };
  const canAsk = !flags.isJson && process.stdin.isTTY;
  const isApproved = async () => flags.yes || (canAsk && (await ask(`Approve the new ${toApprove(gains)}?`)));
  if (stop || (shouldWrite && toApprove(gains) && !(await isApproved()))) {
    const { reason, explanation } = stop ?? { reason: "not-approved", explanation: notApproved(gains) };
    end(`${explanation}\nNothing was changed.`, { ok: false, reason, explanation });
    return Exit.Findings;
  }
  if (unaudited) printAside("note: The registry lacks files that the manifests list, so those were not audited.\n");
  if (shouldWrite) await writeFile({ path: lockPath, content: result.lock, over: lock ?? null });
  const change = shouldWrite ? "was written" : lockChanged ? "would change" : "is up to date";
  const isInCapability = shouldWrite && report.kind === "capability";
  const hint = isInCapability ? '\nhint: That is a file of the capability. "capsift verify --write" lists it.' : "";
  end(
    `Resolved ${count(result.packages.length, "capability", "capabilities")}. ${printable(lockPath)} ${change}.${hint}`,
  );
  return flags.locked && lockChanged ? Exit.Findings : Exit.Well;
}
