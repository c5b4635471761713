import type { Failure } from "capsift/slim";
import type { ResolveAnswer } from "../../engine/jobs/resolve.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

const FAILURES: Record<Failure["reason"], string> = {
  unsatisfiable: "These requirements cannot be met",
  budget: "The search gave up",
  integrity: "The lock does not hold",
  registry: "The registry is at fault",
};

export function judge({ resolution, diagnostics, host, overridden, unpinned }: ResolveAnswer): Judgement {
  const tone = toneOf(resolution?.ok === true, diagnostics, overridden.length > 0 || unpinned.length > 0);
  if (!resolution) return { tone, title: "Nothing was resolved", detail: `Mend the ${tally(diagnostics)} first.` };
  const where = `For ${host?.platform && host.platform !== "any" ? host.platform : "any platform"}`;
  if (!resolution.ok) return { tone, title: FAILURES[resolution.reason], detail: where };
  const { packages, permissions, resources } = resolution;
  const problems = tally(diagnostics.filter(({ severity }) => severity !== "info"));
  return {
    tone,
    title: `Resolved ${count(packages.length, "capability", "capabilities")}${problems && `, with ${problems}`}`,
    detail: line(
      where,
      count(permissions.length, "permission"),
      count(resources.length, "download"),
      unpinned.length > 0 && `${count(unpinned.length, "skill")} not in the lock`,
    ),
  };
}
