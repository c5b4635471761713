import type { InstallPlan, PlannedStep, SkillHost } from "../../api/index.js";
import { siftHost } from "../../api/sift/query.js";
import { section } from "../../draw/pieces.js";
import { lostBest } from "../../draw/selection.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { type InstallResult, install } from "../../node/index.js";
import { ask } from "../ask.js";
import { Exit, parseFlags, refuseFlags, wantsJson } from "../command.js";
import { print } from "../print.js";
import { FILTER_FLAGS, openBroker, QUERY_FLAGS, readPlan } from "./inputs.js";
import { drawSelection, select } from "./select.js";

const NOTHING: InstallResult = { ok: true, steps: [], diagnostics: [], written: [], unchanged: [], commands: [] };

export async function installAction(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, {
    ...QUERY_FLAGS,
    dir: { type: "string" },
    "dry-run": { type: "boolean" },
    yes: { type: "boolean" },
    force: { type: "boolean" },
  });
  const isJson = wantsJson(values.format);
  const show = (text: string) => isJson || print(text);
  const plan = await readPlan(positionals, values);
  if ("selected" in plan) {
    const ofQuery = Object.keys(FILTER_FLAGS).filter((flag) => !["format", "host"].includes(flag));
    const names = [...ofQuery, "stack", "model"] as (keyof typeof values)[];
    refuseFlags(values, names, "cannot change a saved selection. Give it to the query");
  }
  const { broker, selection } =
    "request" in plan ? await select(plan.request, values) : { broker: await openBroker(values), selection: undefined };
  if (selection) show(`${drawSelection(selection)}\n`);
  const request = "selected" in plan ? plan.selected : selection?.installRequest;
  const canAsk = !isJson && process.stdin.isTTY;
  const lost = selection && lostBest(selection);
  const detail = lost && `The best match, ${lost.id}, was left out, and no other is close to it.`;
  const result = !request
    ? { ...NOTHING, ...(lost && { ok: false, detail }) }
    : await install(Object.assign(request, values.host && { host: siftHost(values.host as SkillHost) }), {
        broker,
        root: values.dir,
        force: values.force,
        dryRun: values["dry-run"],
        onPlan: (plan) => show(drawPlan(plan)),
        approve: (steps) => values.yes || (canAsk === true && ask(`Approve ${count(steps.length, "write")}?`)),
      });
  print(isJson ? printableJson({ ...result, dropped: selection?.dropped }) : drawResult(result, values["dry-run"]));
  return result.ok ? Exit.Well : Exit.Findings;
}

const describe = ({ command, target, content_url, method }: PlannedStep) =>
  String((method === "shell" || method === "mcp_add" ? command : undefined) ?? target ?? content_url ?? method);

/** Steps with one reason are listed together, since an artifact may have many files. */
function drawPlan({ steps, diagnostics }: InstallPlan): string {
  const groups = new Map<string, string[]>();
  for (const step of steps) {
    const title = { ready: "Ready", "needs-approval": "Needs approval", refused: "Refused" }[step.verdict];
    const heading = printable(step.reason ? `${title}. ${step.reason}` : title);
    groups.set(heading, groups.get(heading) ?? []);
    groups.get(heading)?.push(describe(step));
  }
  const ofNoStep = diagnostics.filter(
    ({ severity, pointer }) => severity === "error" && !pointer.startsWith("/steps/"),
  );
  return [...groups, ["Faults", ofNoStep.map(({ message }) => message)] as const]
    .map(([title, lines]) => section(title, lines))
    .join("");
}

function drawResult({ ok, reason, detail, written, unchanged, commands }: InstallResult, isDryRun = false): string {
  if (!ok)
    return `${printable(detail ?? "")} Nothing was written.${reason === "not-approved" ? " --yes gives it." : ""}\n`;
  const already = unchanged.length > 0 ? ` ${unchanged.length} had the right content already.` : "";
  if (isDryRun) return `This was a dry run. Nothing was written.${already}\n`;
  const toRun = section("Not run. Read these, and run them yourself if you trust them", commands.map(describe));
  return `${toRun}Wrote ${count(written.length, "file")}.${already}\n`;
}
