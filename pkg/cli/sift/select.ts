import {
  type Broker,
  createCatalog,
  type Dropped,
  type FilterResult,
  filterSift,
  formatReport,
  queryBroker,
  type Remedy,
  type SiftRequest,
} from "../../api/index.js";
import { section } from "../../draw/pieces.js";
import { artifactLines, droppedSection, lostBest } from "../../draw/selection.js";
import { count, printable, printableJson, wantsColor } from "../../draw/terminal.js";
import { Exit, parseFlags, UsageError, wantsJson } from "../command.js";
import { print } from "../print.js";
import {
  FILTER_FLAGS,
  filterOptions,
  openBroker,
  QUERY_FLAGS,
  type QueryFlags,
  readInput,
  readPlan,
} from "./inputs.js";

const LONGEST_SUMMARY = 100;
const FLAGS: Record<Remedy["option"], string> = {
  budgetTokens: "--budget",
  minTrust: "--min-trust",
  host: "--host",
  deny: "--deny",
};
/** The filters that no value of their own would lift. */
const OTHER_REMEDIES: Partial<Record<Dropped["reason"], string>> = {
  unverified: "leave out --verified-only",
  "scan-age": "leave out --max-scan-age",
  source: "one more --allow-source",
  type: "one more --type",
};

export async function filter(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, FILTER_FLAGS);
  const [isJson, options] = [wantsJson(values.format), filterOptions(values)];
  const [path = "-", ...others] = positionals;
  if (others.length > 0 || (positionals.length === 0 && process.stdin.isTTY)) {
    throw new UsageError("Give one saved reply, as a file or on standard input.");
  }
  const reply = await readInput(path);
  const result = filterSift(reply, options);
  const report = { kind: null, valid: result.ok, diagnostics: result.diagnostics };
  const draw = () =>
    result.ok ? drawSelection(result) : formatReport(report, reply, { path, color: wantsColor(process.stdout) });
  print(isJson ? printableJson(result) : draw());
  return result.ok ? Exit.Well : Exit.Findings;
}

export async function query(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, QUERY_FLAGS);
  const isJson = wantsJson(values.format);
  const plan = await readPlan(positionals, values);
  if (!("request" in plan))
    throw new UsageError('That is a selection, and not a plan. Give it to "capsift sift install".');
  const { selection: result } = await select(plan.request, values);
  print(isJson ? printableJson(result) : drawSelection(result));
  return Exit.Well;
}

export async function select(request: SiftRequest, flags: QueryFlags) {
  const ask = (broker: Broker) =>
    queryBroker(broker, { ...request, stack: flags.stack ?? request.stack }, filterOptions(flags));
  // A mistake in the plan or an option shows now, and not after a minute of making vectors.
  if (flags.model !== undefined) await ask(createCatalog({}));
  const broker = await openBroker(flags);
  return { broker, selection: await ask(broker) };
}

const spell = ({ reason, remedy }: Dropped) =>
  remedy ? `${FLAGS[remedy.option]} ${remedy.value}` : OTHER_REMEDIES[reason];

export function drawSelection({ selected, dropped, tokens, truncated }: FilterResult): string {
  const shortened = (text: string) => {
    const characters = [...text.replace(/\s+/g, " ")];
    return characters.length > LONGEST_SUMMARY
      ? `${characters.slice(0, LONGEST_SUMMARY).join("")}…`
      : characters.join("");
  };
  const lines = selected.flatMap((artifact) => [...artifactLines(artifact), `  ${shortened(artifact.summary)}`]);
  const total = selected.length + dropped.length;
  const summary =
    total > 0
      ? `Selected ${selected.length} of ${count(total, "artifact")}, for ${count(tokens, "token")}.`
      : "Nothing was offered for this plan.";
  const lost = lostBest({ selected, dropped });
  const advice = lost
    ? ` The best match, ${lost.id}, was left out.${spell(lost) ? ` To admit it: ${spell(lost)}` : ""}`
    : truncated
      ? " More would fit with a larger --budget."
      : "";
  return [section("Selected", lines), droppedSection(dropped, spell), `${summary}${printable(advice)}\n`].join("");
}
