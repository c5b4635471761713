import type { ToolsAnswer } from "../../engine/jobs/tools.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

const OF_ONE = {
  valid: "The call is valid",
  repaired: "The call is valid only once it is repaired",
  refused: "The call is refused",
};
const OF_SEVERAL = {
  valid: "The calls are valid",
  repaired: "The calls are valid only once they are repaired",
  refused: "A call is refused",
};

export function judge({ name, calls, doubt, report, repaired, diagnostics }: ToolsAnswer): Judgement {
  const ofTools = diagnostics.filter(({ source }) => source === "tools");
  const inTools = ofTools.length > 0 && `${tally(ofTools)} in the tools`;
  if (calls === 0) {
    return {
      tone: "info",
      title: "This message has no call",
      detail: "Paste one that asks for a tool, or the call alone.",
    };
  }
  const titles = calls !== undefined && calls > 1 ? OF_SEVERAL : OF_ONE;
  if (repaired) {
    const detail = line(name, count(repaired.repairs.length, "repair"), inTools);
    return { tone: "warning", title: titles.repaired, detail };
  }
  if (report) {
    const title = report.valid ? (doubt ? "The call may have been misread" : titles.valid) : titles.refused;
    const tone = toneOf(report.valid, diagnostics, doubt !== undefined);
    return { tone, title, detail: line(name, tally(report.diagnostics), inTools) };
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
