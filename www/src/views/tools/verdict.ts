import type { ToolsAnswer } from "../../engine/jobs/tools.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

export function judge({ name, report, repaired, diagnostics }: ToolsAnswer): Judgement {
  const ofTools = diagnostics.filter(({ source }) => source === "tools");
  const inTools = ofTools.length > 0 && `${tally(ofTools)} in the tools`;
  if (repaired) {
    const detail = line(name, count(repaired.repairs.length, "repair"), inTools);
    return { tone: "warning", title: "The call is valid only once it is repaired", detail };
  }
  if (report) {
    const title = report.valid ? "The call is valid" : "The call is refused";
    return { tone: toneOf(report.valid, diagnostics), title, detail: line(name, tally(report.diagnostics), inTools) };
  }
  if (inTools) {
    const tone = toneOf(
      ofTools.every(({ severity }) => severity !== "error"),
      ofTools,
      true,
    );
    return { tone, title: inTools, detail: "No call was checked." };
  }
  return name === undefined
    ? { tone: "info", title: "There is no tool here", detail: "Paste a tool, a list of them or a bare schema." }
    : { tone: "info", title: "No call to check yet", detail: `Write the arguments of a call of ${name}.` };
}
