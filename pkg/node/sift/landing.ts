// Where each write of a plan would land.

import { type InstallPlan, type PlannedStep, planInstall } from "../../api/sift/filter.js";
import { verifySha256 } from "../../api/verify.js";
import { causeOf } from "../files.js";
import { type Destination, locate, lockedIn } from "./project.js";

export const isWrite = ({ method }: PlannedStep) => method === "file_write" || method === "fetch";

/** Adds to a plan what only the disk and the broker's address can tell. `pending` has what must be written. */
export function holdToProject(plan: InstallPlan, root: string, brokerOrigin?: string, force = false) {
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
      if (origin && origin !== brokerOrigin) doubt(step, `Its content comes from ${origin}, and not from the broker`);
    } catch (error) {
      refuse(step, `It cannot be written: ${causeOf(error)}`);
    }
  }

  // A link may lead from a skills folder to any other, so the engine judges again where each write lands.
  const landing = [...destinations].map(([step, { target }]) => ({ ...step, target }));
  const verdicts = planInstall({ steps: landing }, { artifactIds: landing.map((step) => step.artifact_id) }).steps;
  const locked = lockedIn(root);
  const pending = new Map<PlannedStep, Destination>();
  for (const [index, [step, destination]] of [...destinations].entries()) {
    const { verdict, reason } = verdicts[index] ?? { verdict: "refused" };
    const { target, existing } = destination;
    if (verdict === "refused") refuse(step, `It leads to ${target}. ${reason}`);
    else if (verdict !== "ready" && target !== step.target)
      doubt(step, `It leads to ${target}, which is in no skills folder`);
    if (existing && verifySha256(existing, step.sha256 ?? "")) continue;
    const lockedBy = locked(step.artifact_id, target);
    if (lockedBy)
      refuse(step, `The project's lock has ${lockedBy}. Change it with "capsift add" or "capsift install --upgrade"`);
    else if (existing && !force) refuse(step, "A different file is there, and only force (--force) replaces it");
    pending.set(step, destination);
  }
  return { plan: { ...plan, ok: plan.ok && steps.every(({ verdict }) => verdict !== "refused"), steps }, pending };
}
