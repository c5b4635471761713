import * as engine from "#engine";
import type {
  Artifact,
  Concern,
  FilterOptions,
  FilterOutcome,
  Grant,
  InstallStep,
  PlanOptions,
  PlanOutcome,
  StepVerdict,
} from "../../engine/generated/types.js";
import { type Source, toBytes, toJson } from "../boundary.js";

export interface FilterSiftOptions extends Omit<FilterOptions, "now"> {
  /** What the age of a scan is counted to. The default is the present. */
  now?: Date | string | number;
}

export interface FilterResult extends Omit<FilterOutcome, "selected"> {
  /** In the order of the reply. */
  selected: Artifact[];
}

export type PlannedStep = InstallStep & StepVerdict;

export interface InstallPlan extends Omit<PlanOutcome, "steps"> {
  steps: PlannedStep[];
}

/** A plan, once the project and the content of the files are known too. */
export interface AuditedPlan extends InstallPlan {
  /** What the capabilities among the artifacts ask for. */
  permissions: Grant[];
  /** The safety errors and warnings in the files. */
  findings: Concern[];
  /** The files that an earlier version had, and this one has dropped. */
  removals: string[];
}

/** Keeps those of a broker's artifacts that you trust and can afford, each with all that it requires. */
export function filterSift(manifest: Source | object, options: FilterSiftOptions = {}): FilterResult {
  const json = filterJson(options);
  const outcome: FilterOutcome = JSON.parse(engine.filterSift(toBytes(toSource(manifest)), json));
  const artifacts = outcome.selected.length > 0 ? toValue(manifest).artifacts : [];
  return { ...outcome, selected: outcome.selected.map((index) => artifacts[index]) };
}

export function filterJson(options: FilterSiftOptions): string | undefined {
  // As JSON it would be null, which turns a filter off.
  const [notANumber] = Object.entries(options).find(([, value]) => Number.isNaN(value)) ?? [];
  if (notANumber) throw new TypeError(`The option "${notANumber}" is NaN.`);
  return toJson({ ...options, now: new Date(options.now ?? Date.now()).getTime() });
}

/** Says of each of a broker's install steps whether it is safe to carry out. */
export function planInstall(response: Source | object, options: PlanOptions): InstallPlan {
  const json = JSON.stringify(options ?? {});
  const outcome: PlanOutcome = JSON.parse(engine.planInstall(toBytes(toSource(response)), json));
  const steps = outcome.steps.length > 0 ? toValue(response).steps : [];
  const judged = (verdict: StepVerdict, index: number) => {
    // A broker may put anything in the list, a reason of its own included.
    const { reason: _, ...step } = typeof steps[index] === "object" ? { ...steps[index] } : { reason: undefined };
    return { ...step, ...verdict } as PlannedStep;
  };
  return { ...outcome, steps: outcome.steps.map(judged) };
}

function isSource(message: Source | object): message is Source {
  return typeof message === "string" || ArrayBuffer.isView(message);
}

function toSource(message: Source | object): Source {
  return isSource(message) ? message : JSON.stringify(message);
}

/** For a message that the engine has found to be JSON. */
export function toValue(message: Source | object) {
  if (!isSource(message)) return message;
  return JSON.parse(typeof message === "string" ? message.replace(/^\uFEFF/, "") : new TextDecoder().decode(message));
}
