import { devNull } from "node:os";

/** Git with none of the user's settings. */
export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_EDITOR: "true",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function skill(slug, version, more) {
  return {
    hub_id: "hub",
    slug,
    version,
    commit: "c".repeat(40),
    installed_path: `skills/${slug}`,
    installed_at: "2026-01-01T00:00:00Z",
    ...more,
  };
}

export function lockOf(entries) {
  const skills = Object.fromEntries(entries.map((entry) => [`${entry.hub_id}:${entry.slug}`, entry]));
  return `${JSON.stringify({ version: "1.0", skills }, null, 2)}\n`;
}

/** What an editor leaves after "accept all" for one side. */
export function takeSide(text, side) {
  const hunk = /^<{7,} .*\r?\n([\s\S]*?)(?:^\|{7,}.*\r?\n([\s\S]*?))?^={7,}\r?\n([\s\S]*?)^>{7,} .*\r?\n/gm;
  return text.replace(hunk, { ours: "$1", base: "$2", theirs: "$3" }[side]);
}
