import type { Artifact, ArtifactType } from "capsift/slim";
import { type Examples, toJson } from "./example.ts";

function artifact(
  id: string,
  type: ArtifactType,
  summary: string,
  tokens: number,
  score: number,
  requires: string[] = [],
): Artifact {
  const source_url = `https://example.com/acme/${id}`;
  const name = id.replaceAll("-", " ");
  return { id, type, name, summary, source_url, tokens_est: tokens, requires, trust: { score, verified: score >= 80 } };
}

const reply = toJson({
  plan_id: "plan-7f3a",
  artifacts: [
    artifact("release-notes", "skill", "Writes release notes from merged changes.", 1200, 92, ["git-history"]),
    artifact("edit-prose", "skill", "Tightens a draft without changing what it says.", 900, 85, ["house-style"]),
    artifact("auto-publish", "hook", "Publishes a release after each merge.", 300, 35),
    artifact("docs-search", "mcp_server", "Searches the documentation.", 2600, 88),
    artifact("git-history", "mcp_tool", "Lists the commits between two tags.", 650, 95),
    artifact("announce", "workflow", "Posts the notes once they are published.", 400, 78, ["auto-publish"]),
    artifact("house-style", "rule", "The words to prefer and to cut.", 250, 85),
    artifact("proofreader", "subagent", "Reads a draft for slips.", 550, 70),
  ],
  truncated: false,
});

const open = { reply, budgetTokens: "", minTrust: "", verifiedOnly: false, types: [], host: "claude-code" };

export const SIFT_EXAMPLES: Examples<"sift"> = [
  { name: "Budget and trust", input: { ...open, budgetTokens: "4000", minTrust: "60" } },
  { name: "Verified skills alone", input: { ...open, verifiedOnly: true, types: ["skill"] } },
  { name: "No filters", input: open },
];
