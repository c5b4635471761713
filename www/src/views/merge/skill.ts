// One side of a conflict over a skill from git, in the terms that a person chooses by.

import * as v from "valibot";

/** An entry of capabilities.json or of its lock. */
const Skill = v.object({
  git: v.string(),
  path: v.string(),
  ref: v.optional(v.string()),
  commit: v.optional(v.string()),
  permissions: v.optional(v.array(v.object({ id: v.string(), scope: v.optional(v.string()) })), []),
});

/** Undefined if the entry is malformed. */
export function describeSkill(entry: unknown, other: unknown): string | undefined {
  if (entry === null) return "Leaves the skill out";
  if (!v.is(Skill, entry)) return undefined;
  const { git, path, ref, commit } = entry;
  const shared = new Set(usesOf(other));
  const uses = usesOf(entry).filter((use) => !shared.has(use));
  return [
    commit && `commit ${commit.slice(0, 7)}`,
    `from ${git}${ref ? ` at ${ref}` : ""}`,
    `folder ${path}`,
    ...uses.map((use) => `${other === null ? "uses" : "also uses"} ${use}`),
  ]
    .filter(Boolean)
    .join("\n");
}

function usesOf(entry: unknown): string[] {
  const permissions = v.is(Skill, entry) ? (entry.permissions ?? []) : [];
  return permissions.map(({ id, scope }) => (scope === undefined ? id : `${id} ${scope}`));
}
