import { refuseOthers } from "../../api/options.js";
import type { Broker, CallOptions } from "../../api/sift/broker.js";
import { type AuditedPlan, type PlannedStep, planInstall } from "../../api/sift/filter.js";
import type { InstallRequest } from "../../engine/generated/types.js";
import { alone, Pipeline } from "../install/pipeline.js";
import { openProject, rootOf } from "../install/project.js";
import { Supply } from "../install/supply.js";
import { BadContent, BrokerSource, isWrite } from "./source.js";

export interface InstallOptions extends CallOptions {
  broker: Broker;
  /** The project. The default is the working folder. */
  root?: string;
  /** Gets the plan before anything is approved or written. */
  onPlan?: (plan: AuditedPlan) => void;
  /** Asked about the writes that need approval. Without it, there is none. */
  approve?: (steps: PlannedStep[]) => boolean | Promise<boolean>;
  /** Replaces files that hold something else. */
  force?: boolean;
  /** Stops after the plan. */
  dryRun?: boolean;
}

export interface InstallResult extends AuditedPlan {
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
  const root = rootOf(folder);
  const response = await broker.install(request, { signal });
  const asked = planInstall(response, { artifactIds: request.artifact_ids, host: request.host });
  return alone(root, options, () => {
    const project = openProject(root, { mayBeNew: true, isForLock: false });
    const pipeline = new Pipeline(project, "sift", options);
    const supply = new Supply(project, undefined, { offline: true });
    for (const manifest of supply.localManifests()) pipeline.engine.addReplaced(manifest);
    for (const [name, pin] of project.skills) pipeline.engine.addReplacedSkill(name, JSON.stringify(pin));
    const source = new BrokerSource(broker, asked, project, pipeline);
    for (const [id, manifest] of broker.manifestsOf?.(response) ?? []) source.delivery.addManifest(id, manifest);
    return pipeline.run(() => deliver(source, pipeline, options)).finally(() => source.delivery.free());
  });
}

async function deliver(
  source: BrokerSource,
  pipeline: Pipeline,
  { signal, onPlan, approve, dryRun }: InstallOptions,
): Promise<InstallResult> {
  const refusal = pipeline.survey();
  let judged = source.judge();
  const outcome = (more: Partial<InstallResult>) => ({
    ...judged.plan,
    written: [],
    unchanged: [],
    commands: [],
    ...more,
  });
  const stop = (reason: InstallResult["reason"], detail: string) => outcome({ ok: false, reason, detail });

  // Another origin is asked for nothing until that is approved. What its content then shows needs approval too.
  const approved = new Set<string>();
  for (const mayBeForeign of [false, true]) {
    try {
      if (judged.plan.ok && !refusal) await source.audit(mayBeForeign, signal);
    } catch (error) {
      if (error instanceof BadContent) return stop(error.reason, error.message);
      throw error;
    }
    judged = source.judge();
    const doubtful = judged.pending.filter((step) => step.verdict === "needs-approval" && !approved.has(doubtOf(step)));
    if (!mayBeForeign || doubtful.length > 0 || !judged.plan.ok) onPlan?.(judged.plan);
    if (refusal || !judged.plan.ok) return stop("refused", refusal ?? whyRefused(judged.plan));
    if (dryRun) return outcome({ unchanged: judged.unchanged.map(targetOf) });
    if (doubtful.length > 0 && (await approve?.(doubtful)) !== true)
      return stop("not-approved", "The writes that need approval did not get it.");
    for (const step of doubtful) approved.add(doubtOf(step));
    if (!judged.changes.unaudited) break;
  }
  const changed = await pipeline.apply(judged.changes);
  if (changed) return stop("changed", `${changed} changed meanwhile.`);
  const commands = judged.plan.steps.filter((step) => !isWrite(step));
  return outcome({ written: judged.pending.map(targetOf), unchanged: judged.unchanged.map(targetOf), commands });
}

const targetOf = ({ target = "" }: PlannedStep) => target;
const doubtOf = ({ target, reason }: PlannedStep) => `${target}\n${reason}`;

function whyRefused({ steps }: AuditedPlan): string {
  const isOfStep = steps.some(({ verdict }) => verdict === "refused");
  return isOfStep ? "A step is refused." : "The broker's steps do not answer the request.";
}
