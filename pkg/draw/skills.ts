// Skills from git: what a source offers, and what a change of the lock brings.

import { sourceName } from "#engine";
import type { Tokens, WantedSkill } from "../api/index.js";
import type { Commit, SkillChange, SourceListing, Unproven } from "../node/index.js";
import { shortCommit } from "../node/skills/change.js";
import { section } from "./pieces.js";
import { count, printable } from "./terminal.js";
import { drawUnread, drawUse, inOrder } from "./uses.js";

const WIDTH = 120;
const MOST_COMMITS = 30;

const drawCommit = ({ id, date, subject }: Commit) => `${shortCommit(id)}  ${date}  ${subject}`.trimEnd();

export function drawListing({ git, commit, skills }: SourceListing, typed: string): string {
  const widest = Math.min(40, Math.max(0, ...skills.map(({ name }) => name.length)));
  const lines = skills.map(({ name, path, description }, at) => {
    const isShared = [skills[at - 1], skills[at + 1]].some((other) => other?.name === name);
    const line = printable(
      `${name.padEnd(widest)}  ${isShared ? `(./${path}) ` : ""}${description.replace(/\s+/g, " ")}`,
    );
    return line.length > WIDTH - 2 ? `${line.slice(0, WIDTH - 3)}…` : line;
  });
  const where = printable(`${sourceName(git)}${commit ? ` at ${shortCommit(commit.id)}` : ""}`);
  if (lines.length === 0) return `There is no skill in ${where}.\n`;
  const next = printable(`To install some, run "capsift add ${typed} --skill NAME...", or with --all.`);
  return `${section(`${count(lines.length, "skill")} in ${where}`, lines)}${next}\n`;
}

export function drawSkillChanges(changes: SkillChange[]): string {
  return section("Skills", changes.flatMap(linesOf)) + changes.map(drawPatch).join("");
}

function linesOf(change: SkillChange): string[] {
  const { name, was, from, to, isImported, tokens, tokensBefore, commits } = change;
  if (!to) return [`- ${name}`];
  const source = drawSource(change);
  if (isImported && !from) return [`+ ${name}  ${source}, at ${shortCommit(to.id)}`];
  const { uses = [], unread = [], calls = [], diagnostics = [] } = change;
  const shown = uses.filter(({ isNew }) => isNew);
  const others = uses.length - shown.length;
  const more = (commits?.length ?? 0) - MOST_COMMITS;
  const rows: [string, string[]][] = [
    ["Was", was ? [drawSource(was)] : []],
    ["Commit", [`${from ? `${shortCommit(from)} → ` : ""}${drawCommit(to)}`]],
    [
      "Changes",
      [...(commits ?? []).slice(0, MOST_COMMITS).map(drawCommit), ...(more > 0 ? [`and ${more} earlier`] : [])],
    ],
    ["Tokens", tokens ? [drawTokens(tokens, tokensBefore)] : []],
    [
      from ? "New uses" : "Uses",
      shown.length + unread.length > 0
        ? inOrder(shown).map(drawUse)
        : [`none seen${others ? `, besides the ${others} in the lock` : ""}`],
    ],
    ["Not read", unread.map(drawUnread)],
    ["Before", from && !tokensBefore ? ["The locked files cannot be had, so nothing is compared with them."] : []],
    [
      "Findings",
      diagnostics.map(
        ({ range, severity, message, code }) =>
          `SKILL.md:${(range?.start.line ?? 0) + 1}: ${severity}: ${message} [${code}]`,
      ),
    ],
    ["Calls on", calls.map((call) => `${call.name}, which is not being installed  ${call.path}:${call.line}`)],
  ];
  const table = rows.flatMap(([title, lines]) => lines.map((line, at) => `    ${(at ? "" : title).padEnd(10)}${line}`));
  return [`${from ? "~" : "+"} ${name}  ${source}`, ...table];
}

const drawSource = ({ git, ref, path }: WantedSkill) =>
  `${sourceName(git)}${ref ? ` (${ref})` : ""}${path === "." ? "" : `, ${path}`}`;

function drawTokens(now: Tokens, before: Tokens | undefined): string {
  const figure = (key: keyof Tokens) => {
    const growth = now[key] - (before ?? now)[key];
    return before && growth !== 0 ? `${before[key]} → ${now[key]} (${growth > 0 ? "+" : ""}${growth})` : now[key];
  };
  return `about ${figure("listed")} in every prompt, and ${figure("loaded")} when it is used`;
}

function drawPatch({ patch }: SkillChange): string {
  const lines = patch?.split(/\r?\n/).map((line) => line.split("\t").map(printable).join("\t"));
  return patch ? `${lines?.join("\n")}\n` : "";
}

/** Entries with one cause, such as a repository that cannot be reached, stand together. */
export function drawUnproven(unproven: Unproven[]): string {
  const draw = (title: string, isReplaced: boolean) => {
    const names = new Map<string, string[]>();
    for (const { name, detail } of unproven.filter((one) => Boolean(one.isReplaced) === isReplaced))
      names.set(detail, [...(names.get(detail) ?? []), name]);
    return section(
      title,
      [...names].flatMap(([detail, own]) => [own.join(", "), ...detail.split("\n").map((line) => `  ${line}`)]),
    );
  };
  return draw("Not found, so the newest version is offered instead", true) + draw("Not proven", false);
}
