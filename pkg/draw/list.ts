import type { ListedSkill, Use } from "../api/index.js";
import { count, printable } from "./terminal.js";
import { drawUnread, drawUse, inOrder, NOUNS } from "./uses.js";

/** A row for each skill. */
export function drawSkillTable(skills: ListedSkill[]): string {
  const rows = skills.map(({ name, state, tokens, uses, unread, source, paths }) => {
    const cost = paths.length === 0 ? ["", ""] : [String(tokens.listed), String(tokens.loaded)];
    return [name, state, ...cost, summarise(uses, unread), shortened(source) ?? paths.join(", ")].map(printable);
  });
  const table = [["Skill", "State", "Listed", "Loaded", "Uses", "From"], ...rows];
  const widths = table.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)), []);
  const padded = (cell: string, at: number) =>
    at === 2 || at === 3 ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  const listed = skills.reduce((sum, { tokens }) => sum + tokens.listed, 0);
  const lines = table.map((row) => `${row.map(padded).join("  ").trimEnd()}\n`).join("");
  return `${lines}\n${count(skills.length, "skill")}, listed for the model in about ${count(listed, "token")}.\n`;
}

/** All that is known of one skill. */
export function drawSkill({ name, state, source, paths, hosts, tokens, uses, unread }: ListedSkill): string {
  const isThere = paths.length > 0;
  const facts = [
    ["Source", source],
    ["Paths", paths.join(", ")],
    ["Hosts", hosts.join(", ")],
    ["Tokens", isThere && `about ${tokens.listed} listed, ${tokens.loaded} loaded`],
    ["Uses", isThere && uses.length + unread.length === 0 && "none seen"],
  ];
  const lines = facts.flatMap(([label, value]) => (value ? printable(`  ${`${label}:`.padEnd(8)}${value}`) : []));
  const listed = (title: string, items: string[]) =>
    items.length > 0 ? [`  ${title}:`, ...items.map((item) => `    ${item}`)] : [];
  lines.push(...listed("Uses", inOrder(uses).map(drawUse)), ...listed("Not read", unread.map(drawUnread)));
  return `${[`${printable(name)} (${state})`, ...lines].join("\n")}\n`;
}

function summarise(uses: Use[], unread: string[]): string {
  const counts = Object.entries(NOUNS).map(([id, noun]) => [uses.filter((use) => use.id === id).length, noun] as const);
  counts.push([unread.length, "unread program"]);
  return counts.flatMap(([number, noun]) => (number > 0 ? count(number, noun) : [])).join(", ");
}

const shortened = (source?: string) => source?.replace(/^https:\/\//, "").replace(/(#[0-9a-f]{7})[0-9a-f]{33,}$/, "$1");
