// A tree of files that is put to one host.

import { createHash } from "node:crypto";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

export const HOSTS = ["claude-code", "codex", "copilot", "opencode", "pi"] as const;
export type Host = (typeof HOSTS)[number];

/** The target of a link is given from the top of the tree. */
export type Files = Record<string, string | { link: string }>;

export interface Tree {
  host: Host;
  subject: "place" | "skill" | "plugin" | "mcp";
  /** What sets it apart from the other trees of its host and subject. */
  label: string;
  files: Files;
  /** The first word tells the skill or the server in a host's answer. It has all the words if all was loaded. */
  markers: string[];
  /** Trees of one host and batch cannot affect each other, so they share a run. */
  batch?: string;
}

export const nameOf = ({ host, subject, label }: Tree) => `${host} ${subject}: ${label}`;

const sha256 = (text: string) => createHash("sha256").update(text);

/** Ties a verdict to the very files that it was given for. */
export const hashOf = ({ host, files, markers }: Tree) =>
  sha256(JSON.stringify([host, files, markers]))
    .digest("hex")
    .slice(0, 8);

export function write(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "string") writeFileSync(path, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    else symlinkSync(relative(dirname(path), join(folder, content.link)), path);
  }
}

/** Choices that depend only on the words given, so that a new tree changes no other. */
export function seeded(...words: (string | number)[]) {
  let count = 0;
  const below = (bound: number) => sha256(`${words} ${count++}`).digest().readUInt32BE() % bound;
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] as T };
}
