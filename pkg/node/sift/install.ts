import { realpathSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { refuseOthers } from "../../api/options.js";
import type { Broker, CallOptions } from "../../api/sift/broker.js";
import { type InstallPlan, type PlannedStep, planInstall } from "../../api/sift/filter.js";
import { hash, verifySha256 } from "../../api/verify.js";
import type { InstallRequest } from "../../engine/generated/types.js";
import { attempt, reading } from "../files.js";
import { type Write, WriteError, writeInTurn } from "../write/index.js";
import { holdToProject, isWrite } from "./landing.js";
import { type Destination, locate } from "./project.js";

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

/** Writes all the files of a request, verified, or none. It rejects if the broker or the disk fails. */
export async function install(request: InstallRequest, options: InstallOptions): Promise<InstallResult> {
  const { broker, root: folder = ".", signal, onPlan, approve, force, dryRun, ...others } = { ...options };
  refuseOthers(others);
  if (!broker) throw new TypeError('The option "broker" must be a SiftClient or a catalog.');
  const root = reading(folder, () => realpathSync.native(folder));
  const response = await broker.install(request, { signal });
  const fromBroker = planInstall(response, { artifactIds: request.artifact_ids, host: request.host });
  const { plan, pending } = holdToProject(fromBroker, root, broker.origin, force);
  const writes = plan.steps.filter(isWrite);
  const targets = (isPending: boolean) =>
    writes.filter((step) => pending.has(step) === isPending).map(({ target }) => target ?? "");
  const result = { ...plan, written: [], unchanged: [], commands: [] };
  const stop = (reason: InstallResult["reason"], detail: string) => ({ ...result, ok: false, reason, detail });
  onPlan?.(plan);
  if (!plan.ok) {
    const refused = plan.steps.find(({ verdict }) => verdict === "refused");
    return stop("refused", refused ? "A step is refused." : "The broker's steps do not answer the request.");
  }
  if (dryRun) return { ...result, unchanged: targets(false) };

  const doubtful = [...pending.keys()].filter(({ verdict }) => verdict === "needs-approval");
  if (doubtful.length > 0 && (await approve?.(doubtful)) !== true) {
    return stop("not-approved", "The writes that need approval did not get it.");
  }
  const downloads = new Map<PlannedStep, Download>();
  let bytes = 0;
  for (const [step, destination] of pending) {
    const content = await broker.content(step, { signal });
    const { sha256, size } = hash(content);
    if (sha256 !== step.sha256)
      return stop("mismatch", `The content of ${step.target} has the SHA-256 ${sha256}, and not ${step.sha256}.`);
    bytes += size;
    if (bytes > MOST_BYTES) return stop("refused", `The files come to more than ${MOST_BYTES / 2 ** 20} MiB.`);
    downloads.set(step, { destination, content, executable: broker.isExecutable?.(step) });
  }
  signal?.throwIfAborted();
  let changed: PlannedStep | undefined;
  const prepare = () => {
    // Approval and downloads take time, in which an editor or another install may have been here.
    const due = writes.map((step) => stillDue(root, step, downloads.get(step)));
    changed = writes.find((_, at) => due[at] === undefined);
    return changed ? [] : due.flatMap((write) => write ?? []);
  };
  try {
    if (downloads.size > 0) await writeInTurn(root, prepare, signal);
  } catch (error) {
    if (error instanceof WriteError) error.message += ". Nothing was installed.";
    throw error;
  }
  if (changed) return stop("changed", `${changed.target} changed meanwhile.`);
  return {
    ...plan,
    written: targets(true),
    unchanged: targets(false),
    commands: plan.steps.filter((step) => !isWrite(step)),
  };
}

interface Download {
  destination: Destination;
  content: Uint8Array;
  executable: boolean | undefined;
}

/** What a step has yet to write, or nothing at all if its file is neither as planned nor right already. */
function stillDue(root: string, step: PlannedStep, download: Download | undefined): Write[] | undefined {
  const now = attempt(() => locate(root, step.target ?? ""));
  if (now?.existing && verifySha256(now.existing, step.sha256 ?? "")) return [];
  if (!now || !download || !isDeepStrictEqual(now, download.destination)) return undefined;
  return [
    {
      path: join(root, now.target),
      content: download.content,
      over: now.existing ?? null,
      executable: download.executable,
    },
  ];
}
