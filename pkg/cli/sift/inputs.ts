// What the actions of `capsift sift` read from their arguments.

import { statSync } from "node:fs";
import {
  type ArtifactType,
  type Broker,
  type Catalog,
  type FilterSiftOptions,
  type InstallRequest,
  type SiftRequest,
  type SkillHost,
  validate,
  validateValue,
} from "../../api/index.js";
import { printable } from "../../draw/terminal.js";
import { attempt, reading, readNamed, readStream } from "../../node/files.js";
import { type LoadCatalogOptions, loadCatalog } from "../../node/index.js";
import { parseJson, refuseErrors } from "../../node/json.js";
import { remoteBroker } from "../../node/sift/remote.js";
import { type parseFlags, UsageError } from "../command.js";
import { printAside } from "../print.js";
import { catalogMeter } from "./progress.js";

const MOST_SKIPPED_SHOWN = 5;
/** A plan may end in the name of a file too, but it starts with a plain word. */
const LOOKS_LIKE_A_PATH = /^(\S*|\S*[/\\].*)\.(md|txt|json)$/;

export const FILTER_FLAGS = {
  host: { type: "string" },
  budget: { type: "string" },
  "min-trust": { type: "string" },
  "verified-only": { type: "boolean" },
  "max-scan-age": { type: "string" },
  type: { type: "string", multiple: true },
  "allow-source": { type: "string", multiple: true },
  deny: { type: "string", multiple: true },
  installed: { type: "string", multiple: true },
  format: { type: "string" },
} as const;

export const QUERY_FLAGS = {
  ...FILTER_FLAGS,
  catalog: { type: "string" },
  broker: { type: "string" },
  model: { type: "string" },
  stack: { type: "string", multiple: true },
  verified: { type: "string", multiple: true },
} as const;

export type QueryFlags = ReturnType<typeof parseFlags<typeof QUERY_FLAGS>>["values"];

export function wholeNumber(flag: string, value: string | undefined): number | undefined {
  if (value !== undefined && !/^\d+$/.test(value)) throw new UsageError(`--${flag} takes a whole number.`);
  return value === undefined ? undefined : Number(value);
}

/** The engine checks the names of the host and the types. */
export function filterOptions(flags: QueryFlags): FilterSiftOptions {
  return {
    host: flags.host as SkillHost,
    budgetTokens: wholeNumber("budget", flags.budget),
    minTrust: wholeNumber("min-trust", flags["min-trust"]),
    types: flags.type as ArtifactType[],
    verifiedOnly: flags["verified-only"],
    maxScanAgeDays: wholeNumber("max-scan-age", flags["max-scan-age"]),
    allowSources: flags["allow-source"],
    deny: flags.deny,
    installed: flags.installed,
  };
}

export async function readInput(path: string): Promise<Uint8Array> {
  return path === "-" ? readStream(process.stdin) : readNamed(path);
}

/** A plan to ask about, or what an earlier query selected, which may be nothing. */
export async function readPlan(
  positionals: string[],
  { catalog }: QueryFlags,
): Promise<{ request: SiftRequest } | { selected: InstallRequest | null }> {
  const [plan, ...others] = positionals;
  if (plan === undefined || others.length > 0)
    throw new UsageError("Give one plan: in quotes, as a file, or as - for standard input.");
  // A word such as "pdf" may well be the name of a folder too.
  const isPath = plan === "-" || attempt(() => !statSync(plan).isDirectory()) || LOOKS_LIKE_A_PATH.test(plan);
  if (!isPath) return inWords(plan, catalog);
  const bytes = await readInput(plan);
  const text = reading(plan, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes)).trim();
  if (!text.startsWith("{")) return inWords(text, catalog);
  const message = parseJson(bytes, plan);
  if ("artifacts" in message) {
    throw new UsageError(
      `${plan} is a broker's reply. Select from it first, with "capsift sift filter --format json".`,
    );
  }
  if ("installRequest" in message) return { selected: message.installRequest };
  refuseErrors(plan, bytes, validate(bytes, { kind: "plan_id" in message ? "sift-install-request" : "sift-request" }));
  return "plan_id" in message ? { selected: message } : { request: message };
}

/** A catalog judges the plan itself, and takes a shorter one than the protocol does. */
function inWords(intent: string, catalog: string | undefined): { request: SiftRequest } {
  const [fault] = validateValue({ intent }, { kind: "sift-request", schemaOnly: true }).diagnostics;
  if (fault && catalog === undefined) throw new UsageError(`${fault.message.replace('"intent"', "The plan")}.`);
  return { request: { intent } };
}

export async function openBroker({ catalog, broker, verified, model }: QueryFlags): Promise<Broker> {
  if (catalog !== undefined && broker === undefined) return openCatalog(catalog, { verified, model, keepIndex: true });
  if (broker === undefined || catalog !== undefined)
    throw new UsageError("Name one broker: --catalog DIR or --broker URL.");
  if (verified) throw new UsageError("--verified is for a catalog. A broker says itself what is verified.");
  if (model !== undefined) throw new UsageError("--model is for a catalog. A broker ranks in its own way.");
  return remoteBroker(broker);
}

export async function openCatalog(folder: string, options: LoadCatalogOptions): Promise<Catalog> {
  const [meter, ofCache] = [catalogMeter(), [] as string[]];
  const onNote = (note: string) => ofCache.push(note);
  const catalog = await loadCatalog(folder, { ...options, onProgress: meter.show, onNote }).finally(meter.clear);
  const notes = catalog.skipped
    .slice(0, MOST_SKIPPED_SHOWN)
    .map(({ path, reason }) => `${path} is not offered. ${reason}`);
  const more = catalog.skipped.length - notes.length;
  if (more > 0) notes.push(`${more} more are not offered. "capsift check" shows the mistakes in a folder.`);
  if (notes.length === 0 && catalog.artifacts.length === 0)
    notes.push(`${folder} holds no SKILL.md or capability.json.`);
  for (const id of options.verified ?? []) {
    if (!catalog.artifacts.some((artifact) => artifact.id === id))
      notes.push(`--verified ${id} names nothing on offer.`);
  }
  printAside([...notes, ...ofCache].map((note) => `note: ${printable(note)}\n`).join(""));
  return catalog;
}
