import type { Dropped } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";

type Cause = Pick<Dropped, "reason" | "remedy">;

/** Changes the one filter that keeps an artifact out. */
export function Remedy(cause: Cause) {
  const [label, change] = remedyFor(cause) ?? [];
  return label && change ? <Button label={label} onClick={() => edit("sift", change)} /> : null;
}

function remedyFor({ reason, remedy }: Cause): [string, Partial<Inputs["sift"]>] | undefined {
  if (remedy?.option === "budgetTokens") return [`Set the budget to ${remedy.value}`, { budgetTokens: remedy.value }];
  if (remedy?.option === "minTrust") return [`Set the trust to ${remedy.value}`, { minTrust: remedy.value }];
  if (reason === "unverified") return ["Take the unverified too", { verifiedOnly: false }];
  if (reason === "type") return ["Take all types", { types: [] }];
  return undefined;
}
