import { realpathSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { InstallRequest } from "../../generated/types.js";
import type { Broker, CallOptions } from "../../sift/broker.js";
import { type InstallPlan, type PlannedStep, planInstall } from "../../sift/filter.js";
import { hash, verifySha256 } from "../../verify.js";
import { causeOf, reading } from "../files.js";
import { type Destination, locate, writeAll } from "./project.js";

/** All is held in memory until it has been verified. */
const MOST_BYTES = 256 * 2 ** 20;

export interface InstallOptions extends CallOptions {
  broker: Broker;
  /** The project. The default is the working folder. */
  root?: string;
  /** Gets the plan before anything is downloaded. */
  onPlan?: (plan: InstallPlan) => void;
  /** Asked once, about the writes that need approval. Without it, there is none. */
  approve?: (steps: PlannedStep[]) => boolean | Promise<boolean>;
  /** Replaces files that hold something else. */
  force?: boolean;
  /** Stops after the plan. */
  dryRun?: boolean;
}

export interface InstallResult extends InstallPlan {
  /** Why nothing was written. */
  reason?: "refused" | "not-approved" | "mismatch" | "changed";
  /** The same in words. */
  detail?: string;
  written: string[];
  /** The targets that held the right bytes already. */
  unchanged: string[];
  /** The steps that are left to you. capsift never runs one. */
  commands: PlannedStep[];
}

const isWrite = ({ method }: PlannedStep) => method === "file_write" || method === "fetch";

/** Writes all the files of a request, verified, or none. It rejects if the broker or the disk fails. */
export async function install(request: InstallRequest, options: InstallOptions): Promise<InstallResult> {
  const { broker, root: folder = ".", signal } = options;
  const root = reading(folder, () => realpathSync.native(folder));
  const response = await broker.install(request, { signal });
  const fromBroker = planInstall(response, { artifactIds: request.artifact_ids, host: request.host });
  const { plan, pending } = holdToProject(fromBroker, root, options);
  const writes = plan.steps.filter(isWrite);
  const result = { ...plan, written: [], unchanged: [], commands: [] };
  const stop = (reason: InstallResult["reason"], detail: string) => ({ ...result, ok: false, reason, detail });
  options.onPlan?.(plan);
  if (!plan.ok) return stop("refused", "The plan has a step that is refused, or lacks one.");
  if (options.dryRun) return result;

  const doubtful = [...pending.keys()].filter(({ verdict }) => verdict === "needs-approval");
  if (doubtful.length > 0 && (await options.approve?.(doubtful)) !== true) {
    return stop("not-approved", "The writes that need approval did not get it.");
  }
  const files = [];
  let bytes = 0;
  for (const [step, destination] of pending) {
    const content = await broker.content(step, { signal });
    const { sha256, size } = hash(content);
    if (sha256 !== step.sha256)
      return stop("mismatch", `The content of ${step.target} has the SHA-256 ${sha256}, and not ${step.sha256}.`);
    bytes += size;
    if (bytes > MOST_BYTES) return stop("refused", `The files come to more than ${MOST_BYTES / 2 ** 20} MiB.`);
    files.push({ ...destination, content });
  }
  // Approval and downloads take time.
  for (const [{ target = "" }, destination] of pending) {
    if (!isDeepStrictEqual(locate(root, target), destination)) return stop("changed", `${target} changed meanwhile.`);
  }
  signal?.throwIfAborted();
  await writeAll(root, files);
  const targets = (isPending: boolean) =>
    writes.filter((step) => pending.has(step) === isPending).map(({ target }) => target ?? "");
  return {
    ...plan,
    written: targets(true),
    unchanged: targets(false),
    commands: plan.steps.filter((step) => !isWrite(step)),
  };
}

/** Adds to a plan what only the disk and the broker's address can tell. `pending` has what must be written. */
function holdToProject(plan: InstallPlan, root: string, { broker, force }: InstallOptions) {
  const steps = plan.steps.map((step) => ({ ...step }));
  const destinations = new Map<PlannedStep, Destination>();
  const refuse = (step: PlannedStep, reason: string) => Object.assign(step, { verdict: "refused", reason });
  const doubt = (step: PlannedStep, reason: string) => {
    if (step.verdict === "refused") return;
    Object.assign(step, { verdict: "needs-approval", reason: step.reason ? `${step.reason}. ${reason}` : reason });
  };
  for (const step of steps.filter((step) => isWrite(step) && step.verdict !== "refused")) {
    try {
      destinations.set(step, locate(root, step.target ?? ""));
      const origin = step.content_url && new URL(step.content_url).origin;
      if (origin && origin !== broker.origin) doubt(step, `Its content comes from ${origin}, and not from the broker`);
    } catch (error) {
      refuse(step, `It cannot be written: ${causeOf(error)}`);
    }
  }

  // A link may lead from a skills folder to any other, so the engine judges again where each write lands.
  const landing = [...destinations].map(([step, { target }]) => ({ ...step, target }));
  const verdicts = planInstall({ steps: landing }, { artifactIds: landing.map((step) => step.artifact_id) }).steps;
  const pending = new Map<PlannedStep, Destination>();
  for (const [index, [step, destination]] of [...destinations].entries()) {
    const { verdict, reason } = verdicts[index] ?? { verdict: "refused" };
    const { target, existing } = destination;
    if (verdict === "refused") refuse(step, `It leads to ${target}. ${reason}`);
    else if (verdict !== "ready" && target !== step.target)
      doubt(step, `It leads to ${target}, which is in no skills folder`);
    if (existing && verifySha256(existing, step.sha256 ?? "")) continue;
    if (existing && !force) refuse(step, "A different file is there, and only --force replaces it");
    pending.set(step, destination);
  }
  return { plan: { ...plan, ok: plan.ok && steps.every(({ verdict }) => verdict !== "refused"), steps }, pending };
}
