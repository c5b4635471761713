import { type Examples, toJson } from "./example.ts";

type Pins = Record<string, [version: string, commit: string]>;

function lock(pins: Pins): string {
  const entries = Object.entries(pins).map(([slug, [version, commit]]) => [
    `acme:${slug}`,
    { hub_id: "acme", slug, version, commit, installed_path: `skills/${slug}`, installed_at: "2026-03-01T09:30:00Z" },
  ]);
  return toJson({ version: "1.0", skills: Object.fromEntries(entries) });
}

const base: Pins = {
  "edit-prose": ["1.4.0", "2e7d2c0"],
  "release-notes": ["0.3.1", "2e7d2c0"],
  translate: ["2.0.0", "2e7d2c0"],
};
const ours: Pins = {
  "edit-prose": ["1.5.0", "8b41f6a"],
  pdf: ["1.0.0", "8b41f6a"],
  "release-notes": ["0.4.0", "8b41f6a"],
};
const theirs: Pins = { ...base, "edit-prose": ["1.6.0", "c90d5e3"], "release-notes": ["0.4.0", "c90d5e3"] };

const MARKED = `{
  "version": "1.0",
  "skills": {
    "acme:edit-prose": {
      "hub_id": "acme",
      "slug": "edit-prose",
<<<<<<< HEAD
      "version": "1.5.0",
      "commit": "8b41f6a",
||||||| base
      "version": "1.4.0",
      "commit": "2e7d2c0",
=======
      "version": "1.6.0",
      "commit": "c90d5e3",
>>>>>>> update-skills
      "installed_path": "skills/edit-prose",
      "installed_at": "2026-03-01T09:30:00Z"
    }
  }
}
`;

/** A capabilities.lock.json. Each skill has a commit, and the programs that its script runs. */
function skillsLock(pins: Record<string, [commit: string, ...programs: string[]]>): string {
  const entries = Object.entries(pins).map(([name, [commit, ...programs]]) => [
    name,
    {
      git: "github:acme/skills",
      path: `skills/${name}`,
      commit: commit.repeat(5),
      permissions: programs.map((scope) => ({ id: "process:spawn", scope })),
      files: { "SKILL.md": commit.repeat(8), ...(programs.length > 0 && { "run.sh": commit.repeat(8) }) },
    },
  ]);
  return toJson({ lockVersion: 2, capabilities: {}, skills: Object.fromEntries(entries) });
}

const common = { base: lock(base), marked: MARKED, strategy: "auto" as const, choices: [] };

export const MERGE_EXAMPLES: Examples<"merge"> = [
  { name: "One real conflict", input: { ...common, from: "sides", ours: lock(ours), theirs: lock(theirs) } },
  {
    name: "Each adds a skill",
    input: {
      ...common,
      from: "sides",
      ours: lock({ ...base, pdf: ["1.0.0", "8b41f6a"] }),
      theirs: lock({ ...base, slides: ["3.1.0", "c90d5e3"] }),
    },
  },
  {
    name: "One skill at two commits",
    input: {
      ...common,
      from: "sides",
      base: skillsLock({ pdf: ["2e7d2c03", "qpdf"] }),
      ours: skillsLock({ docx: ["8b41f6a9"], pdf: ["8b41f6a9", "qpdf"] }),
      theirs: skillsLock({ pdf: ["c90d5e31", "curl", "qpdf"], slides: ["c90d5e31"] }),
    },
  },
  { name: "Git’s markers", input: { ...common, from: "markers", ours: lock(ours), theirs: lock(theirs) } },
];
