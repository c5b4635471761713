import { filterSift } from "@pkg/api/index.ts";
import request from "capsift/schemas/sift-request.schema.json";
import type { ArtifactType, FilterResult, SkillHost } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";

const MOST_TRUST = request.properties.min_trust.maximum;

export interface SiftAnswer {
  /** Absent while a number cannot be used, since leaving its filter out would keep too much. */
  result?: FilterResult;
  budget?: number;
  faults: { budgetTokens?: string; minTrust?: string };
}

/** As `capsift sift filter`. */
export function sift({ reply, budgetTokens, minTrust, verifiedOnly, types, host }: Inputs["sift"]): SiftAnswer {
  const [budget, trust] = [wholeNumber(budgetTokens, Number.MAX_SAFE_INTEGER), wholeNumber(minTrust, MOST_TRUST)];
  const faults: SiftAnswer["faults"] = {};
  if (Number.isNaN(budget)) faults.budgetTokens = "The token budget takes a whole number, such as 4000.";
  if (Number.isNaN(trust)) faults.minTrust = `The minimum trust takes a whole number from 0 to ${MOST_TRUST}.`;
  if (faults.budgetTokens || faults.minTrust) return { faults };
  const result = filterSift(reply, {
    budgetTokens: budget,
    minTrust: trust,
    verifiedOnly,
    types: types.length > 0 ? (types as ArtifactType[]) : undefined,
    host: (host as SkillHost) ?? undefined,
  });
  return { result, budget, faults };
}

/** Undefined for an empty box, and NaN for what the command would refuse. */
function wholeNumber(typed: string, most: number): number | undefined {
  if (!typed.trim()) return undefined;
  return /^\d+$/.test(typed.trim()) && Number(typed) <= most ? Number(typed) : Number.NaN;
}
