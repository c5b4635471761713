import { type ArtifactType, type FilterResult, filterSift, type SiftHost } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";

export function sift({ reply, budgetTokens, minTrust, verifiedOnly, types, host }: Inputs["sift"]): FilterResult {
  return filterSift(reply, {
    budgetTokens: budgetTokens ?? undefined,
    minTrust: minTrust ?? undefined,
    verifiedOnly,
    types: types.length > 0 ? (types as ArtifactType[]) : undefined,
    host: (host as SiftHost) ?? undefined,
  });
}
