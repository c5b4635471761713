import { type Report, resolveAsync } from "../../api/index.js";
import { drawDiagnostics } from "../../draw/pieces.js";
import { drawPathsTo, drawSolution } from "../../draw/solution.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { loadRegistry, loadRequirements } from "../../node/index.js";
import { isSameLock } from "../../node/install/choose.js";
import { withHostFile } from "../../node/requirements.js";
import { writeFile } from "../../node/write/index.js";
import { Exit, UsageError } from "../command.js";
import { print } from "../print.js";

interface Flags {
  registry?: string;
  host?: string;
  locked?: boolean;
  upgrade?: string[];
  why?: string;
  "max-steps"?: string;
  isJson: boolean;
}

export async function resolveCapabilities(path: string, report: Report, flags: Flags): Promise<Exit> {
  const { request: stated, lockPath, registry: named } = loadRequirements(path);
  const lock = stated.lock ?? undefined;
  const registry = flags.registry ?? named;
  if (registry === undefined) throw new UsageError("Say where the manifests are, with --registry.");
  const request = flags.host === undefined ? stated : withHostFile(stated, flags.host);
  const maxSteps = flags["max-steps"] === undefined ? undefined : Number(flags["max-steps"]);
  if (maxSteps !== undefined && !(Number.isInteger(maxSteps) && maxSteps > 0))
    throw new UsageError("--max-steps takes a whole number.");

  const upgrade = flags.upgrade?.includes("") || flags.upgrade;
  const result = await resolveAsync({ ...request, ...(await loadRegistry(registry)), upgrade, maxSteps });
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

  const lockChanged = !isSameLock(lock, result, lockPath);
  const shouldWrite = lockChanged && !flags.locked && flags.why === undefined;
  if (shouldWrite) await writeFile({ path: lockPath, content: result.lock, over: lock ?? null });
  const change = shouldWrite ? "was written" : lockChanged ? "would change" : "is up to date";
  const roots = Object.keys(request.dependencies);
  const drawing = flags.why === undefined ? drawSolution(result, roots) : drawPathsTo(flags.why, result, roots);
  const isInCapability = shouldWrite && report.kind === "capability";
  const hint = isInCapability ? 'hint: That is a file of the capability. "capsift verify --write" lists it.\n' : "";
  show(
    `${drawing}Resolved ${count(result.packages.length, "capability", "capabilities")}. ${printable(lockPath)} ${change}.\n${hint}`,
    { lockChanged },
  );
  return flags.locked && lockChanged ? Exit.Findings : Exit.Well;
}
