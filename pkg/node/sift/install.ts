// A broker or a catalog as a source of an install.

import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { Delivery } from "#engine";
import { refuseOthers } from "../../api/options.js";
import type { Broker, CallOptions } from "../../api/sift/broker.js";
import { type InstallPlan, type PlannedStep, planInstall } from "../../api/sift/filter.js";
import { hash, MANIFEST } from "../../api/verify.js";
import type { BrokerWrite, Concern, Grant, InstallRequest, Judgement } from "../../engine/generated/types.js";
import { attempt, causeOf } from "../files.js";
import { alone, Pipeline } from "../install/pipeline.js";
import { follow, openProject, rootOf } from "../install/project.js";

/** A broker states no sizes, and all is held in memory until it is written. */
const MOST_BYTES = 256 * 2 ** 20;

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

export interface AuditedPlan extends InstallPlan {
  /** What the capabilities among the artifacts ask for. */
  permissions: Grant[];
  /** The safety errors and warnings in the files. */
  findings: Concern[];
  /** The files that an earlier version had, and this one has dropped. */
  removals: string[];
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
    const steps = asked.steps.filter((step) => isWrite(step) && step.verdict !== "refused");
    const writes = steps.map((step) => writeOf(step, root, broker));
    const delivery = new Delivery(JSON.stringify(writes), JSON.stringify(project.request), pipeline.engine);
    for (const [id, manifest] of broker.manifestsOf?.(response) ?? []) delivery.addManifest(id, manifest);
    return pipeline
      .run(() => deliver({ asked, steps, writes, pipeline, delivery }, options))
      .finally(() => delivery.free());
  });
}

const isWrite = ({ method }: PlannedStep) => method === "file_write" || method === "fetch";

function writeOf(step: PlannedStep, root: string, broker: Broker): BrokerWrite {
  const { artifact_id: artifact, target = "", sha256 = "", content_url: url, verdict, reason } = step;
  const write = {
    artifact,
    target,
    sha256,
    executable: broker.isExecutable?.(step) === true,
    verdict: { verdict, reason },
  };
  try {
    const [path, origin] = [follow(root, target), url && new URL(url).origin];
    if (attempt(() => lstatSync(join(root, path)).isFile()) === false)
      throw new Error("something that is not a file is there");
    return { ...write, landing: { Ok: path }, foreignOrigin: origin === broker.origin ? undefined : origin };
  } catch (error) {
    return { ...write, landing: { Err: causeOf(error) } };
  }
}

interface Work {
  asked: InstallPlan;
  /** Those of its steps that may be written, and the same as the engine takes them. */
  steps: PlannedStep[];
  writes: BrokerWrite[];
  pipeline: Pipeline;
  delivery: Delivery;
}

/** What a broker sent is not what it promised. */
class Breach extends Error {
  constructor(
    readonly reason: InstallResult["reason"],
    detail: string,
  ) {
    super(detail);
  }
}

async function deliver(
  work: Work,
  { broker, signal, onPlan, approve, dryRun }: InstallOptions,
): Promise<InstallResult> {
  const { steps, writes, pipeline, delivery } = work;
  const refusal = pipeline.survey();
  let judged = judge(work);
  const outcome = (more: Partial<InstallResult>) => ({
    ...judged.plan,
    written: [],
    unchanged: [],
    commands: [],
    ...more,
  });
  const stop = (reason: InstallResult["reason"], detail: string) => outcome({ ok: false, reason, detail });

  const byPath = new Map(writes.map(({ landing }, at) => ["Ok" in landing ? landing.Ok : "", at]));
  let bytes = 0;
  const download = (mayBeForeign: boolean) =>
    pipeline.audit(pipeline.unaudited(), async ({ source, capability }) => {
      const at = byPath.get(source) ?? -1;
      const step = steps[at];
      if (!step || (writes[at]?.foreignOrigin && !mayBeForeign)) return undefined;
      const content = await broker.content(step, { signal });
      const { sha256, size } = hash(content);
      if (sha256 !== step.sha256)
        throw new Breach(
          "mismatch",
          `The content of ${step.target} has the SHA-256 ${sha256}, and not ${step.sha256}.`,
        );
      bytes += size;
      if (bytes > MOST_BYTES) throw new Breach("refused", `The files come to more than ${MOST_BYTES / 2 ** 20} MiB.`);
      if (basename(source) === MANIFEST) delivery.addManifest(capability, content);
      return content;
    });

  // Another origin is asked for nothing until that is approved. What its content then shows needs approval too.
  const approved = new Set<string>();
  for (const mayBeForeign of [false, true]) {
    try {
      if (judged.plan.ok && !refusal) await download(mayBeForeign);
    } catch (error) {
      if (error instanceof Breach) return stop(error.reason, error.message);
      throw error;
    }
    judged = judge(work);
    const key = ({ target, reason }: PlannedStep) => `${target}\n${reason}`;
    const doubtful = judged.pending.filter((step) => step.verdict === "needs-approval" && !approved.has(key(step)));
    if (!mayBeForeign || doubtful.length > 0 || !judged.plan.ok) onPlan?.(judged.plan);
    if (refusal || !judged.plan.ok) {
      const isRefused = judged.plan.steps.some(({ verdict }) => verdict === "refused");
      return stop(
        "refused",
        refusal ?? (isRefused ? "A step is refused." : "The broker's steps do not answer the request."),
      );
    }
    if (dryRun) return outcome({ unchanged: judged.unchanged });
    if (doubtful.length > 0 && (await approve?.(doubtful)) !== true)
      return stop("not-approved", "The writes that need approval did not get it.");
    for (const step of doubtful) approved.add(key(step));
    if (!judged.changes.unaudited) break;
  }
  const changed = await pipeline.apply(judged.changes);
  if (changed) return stop("changed", `${changed} changed meanwhile.`);
  const commands = judged.plan.steps.filter((step) => !isWrite(step));
  return outcome({ written: judged.pending.map(targetOf), unchanged: judged.unchanged, commands });
}

const targetOf = ({ target = "" }: PlannedStep) => target;

function judge({ asked, steps, pipeline, delivery }: Work) {
  const { verdicts, pending, permissions }: Judgement = JSON.parse(delivery.judge(pipeline.engine));
  const changes = pipeline.plan();
  const writes = steps.map((step, at) => ({ ...step, ...verdicts[at] }));
  const judged = new Map(steps.map((step, at) => [step, writes[at]]));
  const plan: AuditedPlan = {
    ...asked,
    ok: asked.ok && verdicts.every(({ verdict }) => verdict !== "refused"),
    steps: asked.steps.map((step) => judged.get(step) ?? step),
    permissions,
    findings: changes.findings,
    removals: changes.changes.filter(({ action }) => action === "remove").map(({ path }) => path),
  };
  const unchanged = writes.filter((_, at) => !pending[at]).map(targetOf);
  return { plan, changes, pending: writes.filter((_, at) => pending[at]), unchanged };
}
