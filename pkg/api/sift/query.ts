import * as engine from "#engine";
import type { SiftHost, SiftRequest, SkillHost } from "../../engine/generated/types.js";
import type { Broker, CallOptions } from "./broker.js";
import { type FilterResult, type FilterSiftOptions, filterSift } from "./filter.js";

/** A host as a message names it. One that the protocol has no name for is `generic` there. */
export function siftHost(host: SkillHost | undefined): SiftHost | undefined {
  return typeof host === "string" ? (engine.siftHost(host) as SiftHost) : host;
}

/** Asks a broker and filters its reply. The broker is told what it can act on, and is then held to that as well. */
export async function queryBroker(
  broker: Broker,
  request: SiftRequest,
  { signal, ...filters }: FilterSiftOptions & CallOptions = {},
): Promise<FilterResult> {
  const { host = request.host, types = request.types, minTrust = request.min_trust } = filters;
  const asked = { ...request, host: siftHost(host ?? undefined), types, min_trust: minTrust };
  if (broker.query) return broker.query(asked, { ...filters, signal });
  const { budgetTokens = request.budget_tokens ?? engine.defaultBudget() } = filters;
  // A broker spends the budget on what is installed or denied too. One in this process can just as well offer everything.
  const offered = broker.origin === undefined ? Number.MAX_SAFE_INTEGER : budgetTokens;
  const reply = await broker.sift({ ...asked, budget_tokens: offered }, { signal });
  return filterSift(reply, { ...filters, host, types, minTrust, budgetTokens });
}
