import type { PlannedStep, SkillHost } from "../../api/index.js";
import { siftHost } from "../../api/sift/query.js";
import { drawFindings } from "../../draw/install.js";
import { section } from "../../draw/pieces.js";
import { lostBest } from "../../draw/selection.js";
import { drawPermissions } from "../../draw/solution.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { type AuditedPlan, type InstallResult, install } from "../../node/index.js";
import { ask } from "../ask.js";
import { Exit, parseFlags, refuseFlags, wantsJson } from "../command.js";
import { print } from "../print.js";
import { interruptibly, projectFolder } from "../project.js";
import { FILTER_FLAGS, openBroker, QUERY_FLAGS, readPlan } from "./inputs.js";
import { drawSelection, select } from "./select.js";

const NOTHING: InstallResult = {
  ok: true,
  steps: [],
  diagnostics: [],
  permissions: [],
  findings: [],
  removals: [],
  written: [],
  unchanged: [],
  commands: [],
};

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
    : await interruptibly((signal) =>
        install(Object.assign(request, values.host && { host: siftHost(values.host as SkillHost) }), {
          broker,
          signal,
          root: values.dir ?? projectFolder(),
          force: values.force,
          dryRun: values["dry-run"],
          onPlan: (plan) => show(drawPlan(plan)),
          approve: (steps) => values.yes || (canAsk === true && ask(`Approve ${count(steps.length, "write")}?`)),
        }),
      );
  print(isJson ? printableJson({ ...result, dropped: selection?.dropped }) : drawResult(result, values["dry-run"]));
  return result.ok ? Exit.Well : Exit.Findings;
}

const describe = ({ command, target, content_url, method }: PlannedStep) =>
  String((method === "shell" || method === "mcp_add" ? command : undefined) ?? target ?? content_url ?? method);

/** Steps with one reason are listed together, and the files of one skill on one line. */
function drawPlan({ steps, diagnostics, permissions, findings, removals }: AuditedPlan): string {
  const skills = new Set(
    steps.flatMap(({ target }) => /^(.+)\/(?:SKILL\.md|capability\.json)$/.exec(String(target))?.[1] ?? []),
  );
  const groups = new Map<string, Map<string, string[]>>();
  for (const step of steps) {
    const title = { ready: "Ready", "needs-approval": "Needs approval", refused: "Refused" }[step.verdict];
    const [heading, line] = [printable(step.reason ? `${title}. ${step.reason}` : title), describe(step)];
    const folders = [...line.matchAll(/\//g)].map(({ index }) => line.slice(0, index));
    const key = (step.command === undefined && folders.find((folder) => skills.has(folder))) || line;
    const group = groups.get(heading) ?? new Map<string, string[]>();
    groups.set(heading, group);
    if (!group.get(key)?.push(line)) group.set(key, [line]);
  }
  const linesOf = (group: Map<string, string[]>) =>
    [...group].map(([key, lines]) => (lines.length > 1 ? `${key} (${count(lines.length, "file")})` : lines.join()));
  const ofNoStep = diagnostics.filter(
    ({ severity, pointer }) => severity === "error" && !pointer.startsWith("/steps/"),
  );
  return [
    ...[...groups].map(([title, group]) => section(title, linesOf(group))),
    section("To remove, since the new version has dropped them", removals),
    drawPermissions(permissions),
    drawFindings({ findings }),
    section(
      "Faults",
      ofNoStep.map(({ message }) => message),
    ),
  ].join("");
}

function drawResult(
  { ok, reason, detail, written, unchanged, removals, commands }: InstallResult,
  isDryRun = false,
): string {
  if (!ok)
    return `${printable(detail ?? "")} Nothing was written.${reason === "not-approved" ? " --yes gives it." : ""}\n`;
  const already = unchanged.length > 0 ? ` ${unchanged.length} had the right content already.` : "";
  if (isDryRun) return `This was a dry run. Nothing was written.${already}\n`;
  const toRun = section("Not run. Read these, and run them yourself if you trust them", commands.map(describe));
  const removed = removals.length > 0 ? `, and removed ${removals.length}` : "";
  return `${toRun}Wrote ${count(written.length, "file")}${removed}.${already}\n`;
}
