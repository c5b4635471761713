import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Outdated, SkillStatus } from "../../api/index.js";
import { drawDiagnostics, section } from "../../draw/pieces.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { checkOutdated } from "../../node/index.js";
import { LOCK, REQUIREMENTS, SKILLS_LOCK } from "../../node/install/project.js";
import { Exit, parseFlags, refuseFlags, UsageError, wantsJson } from "../command.js";
import { print, printAside } from "../print.js";
import { projectFolder } from "../project.js";
import { ofProject } from "./outdated-project.js";

const NAME = "skills.lock.json";

export async function outdated(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, {
    hub: { type: "string", multiple: true },
    registry: { type: "string" },
    format: { type: "string" },
  });
  const isJson = wantsJson(values.format);
  const names = values.hub ? [NAME] : [LOCK, NAME, SKILLS_LOCK];
  const usual = (folder: string) => [...names.map((name) => join(folder, name)), join(homedir(), ".agentctl", NAME)];
  const awaited = existsSync(REQUIREMENTS) && !values.hub ? LOCK : undefined;
  const [path = usual(projectFolder(names)).find(existsSync) ?? awaited, ...others] = positionals;
  if (path === undefined) throw new UsageError(`There is no lock here. Name one, such as ${names[0]}.`);
  if (others.length > 0) throw new UsageError("Give one lock at a time.");
  const [isOurs, isOfGit] = [basename(path) === LOCK, [LOCK, SKILLS_LOCK].includes(basename(path))];
  if (isOfGit) refuseFlags(values, ["hub"], `is only for a ${NAME}`);
  if (!isOurs) refuseFlags(values, ["registry"], `is only for a ${LOCK}`);
  if (isOfGit) return ofProject(path, values.registry, isJson);
  const hubs = Object.fromEntries((values.hub ?? []).map(readHub));
  if (Object.keys(hubs).length < new Set(values.hub).size) throw new UsageError("Give each hub only one index.");

  const { sources, ...result } = await checkOutdated(path, hubs);
  const unchecked = new Set(result.skills.filter(({ status }) => status === "not-checked").map(({ hub }) => hub));
  const [unused] = result.unusedHubs;
  if (result.ok && unused !== undefined && unchecked.size > 0) {
    throw new UsageError(`The lock has no hub "${unused}". Those with no index are ${[...unchecked].join(", ")}.`);
  }
  if (result.ok && unused !== undefined) printAside(`note: The lock has no skill of the hub "${printable(unused)}".\n`);
  const nameOf = (source: string) => (source === "lock" ? path : (hubs[source.slice("hub:".length)] ?? source));
  const errors = () => drawDiagnostics(result.diagnostics, (source) => [nameOf(source), sources[source] ?? ""]);
  const isLockUnread = result.diagnostics.some(({ source }) => source === "lock");
  print(isJson ? printableJson(result) : errors() + (isLockUnread ? "" : draw(result, hubs)));
  if (!result.ok) return Exit.CouldNotRun;
  return result.skills.every(({ status }) => status === "not-checked") ? Exit.Well : Exit.Findings;
}

function readHub(flag: string): [string, string] {
  const [, alias, location] = /^([^=:]+)=(.+)$/.exec(flag) ?? [];
  if (!alias || !location)
    throw new UsageError("Write --hub ALIAS=FILE or ALIAS=URL, where ALIAS is a hub_id of the lock.");
  return [alias, location];
}

function draw({ skills, current, repinned }: Outdated, hubs: Record<string, string>): string {
  const having = (wanted: SkillStatus) => skills.filter(({ status }) => status === wanted);
  const moves = (status: SkillStatus) =>
    having(status).map(({ key, locked, available }) => `${key}  ${locked} → ${available}`);
  const unchecked = new Map<string, number>();
  for (const { hub } of having("not-checked")) unchecked.set(hub, (unchecked.get(hub) ?? 0) + 1);
  const why = (hub: string) => (Object.hasOwn(hubs, hub) ? "its index cannot be read" : `add --hub ${hub}=FILE|URL`);
  const repins = repinned > 0 ? `, ${repinned} of them re-pinned by the hub to another commit` : "";
  return [
    section("Newer in the hub", moves("newer")),
    section("At a lower or unordered version in the hub", moves("different")),
    section(
      "Gone from the hub",
      having("gone").map(({ key, locked }) => `${key}  ${locked}`),
    ),
    section(
      "Not checked",
      [...unchecked].map(([hub, number]) => `${hub}: ${count(number, "skill")}; ${why(hub)}`),
    ),
    `${current + repinned} of ${count(skills.length + current + repinned, "skill")} up to date${repins}.\n`,
  ].join("");
}
