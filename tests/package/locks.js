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

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A skill from git. Each commit changes a file of its own, far enough from the others for git to merge their lines. */
export function pinOf(name, commit, { git = "github:acme/skills", ref } = {}) {
  const paths = ["SKILL.md", ...[..."1234567"].map((digit) => `${name}-${digit}.md`)];
  const hash = (at) => String(at === 2 * commit ? commit : 0).repeat(64);
  const files = Object.fromEntries(paths.map((path, at) => [path, hash(at)]));
  return { git, path: `skills/${name}`, ref, commit: String(commit).repeat(40), permissions: [], files };
}

/** The capabilities.json and the lock of a project with these pins. Without any, it has never had a skill. */
export function projectOf(pins, skillsFor = ["claude-code"]) {
  const entries = Object.entries(pins ?? {}).sort();
  const skills = Object.fromEntries(entries.map(([name, { git, path, ref }]) => [name, { git, path, ref }]));
  return {
    "capabilities.json": json({ dependencies: {}, ...(pins && { skillsFor, skills }) }),
    "capabilities.lock.json": json(
      entries.length > 0
        ? { lockVersion: 2, capabilities: {}, skills: Object.fromEntries(entries) }
        : { lockVersion: 1, capabilities: {} },
    ),
  };
}

/** What an editor leaves after "accept all" for one side. */
export function takeSide(text, side) {
  const hunk = /^<{7,} .*\r?\n([\s\S]*?)(?:^\|{7,}.*\r?\n([\s\S]*?))?^={7,}\r?\n([\s\S]*?)^>{7,} .*\r?\n/gm;
  return text.replace(hunk, { ours: "$1", base: "$2", theirs: "$3" }[side]);
}
