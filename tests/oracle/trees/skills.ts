// Skills. A tree varies either the place or the text, so that a finding about one cannot hide a miss of the other.

import { type Files, HOSTS, type Host, seeded, type Tree } from "../tree.js";

/** From each host's manual. */
const FOLDERS: Record<Host, string[]> = {
  "claude-code": [".claude/skills"],
  codex: [".agents/skills", ".codex/skills"],
  copilot: [".github/skills", ".agents/skills", ".claude/skills"],
  opencode: [".opencode/skills", ".agents/skills", ".claude/skills"],
  pi: [".pi/skills", ".agents/skills"],
};
const OTHER_FOLDERS = [".copilot/skills", ".cursor/skills", ".gemini/skills", ".opencode/skill", ".claude/skill"];

const ABOUT = "Sorts receipts by month.";
const page = (...lines: string[]) => `---\n${lines.join("\n")}\n---\n\nSort them.\n`;
const sound = (name: string, ...more: string[]) => page(`name: ${name}`, `description: ${ABOUT}`, ...more);

type Layout = (skills: string, name: string) => Files;
const at =
  (pattern: string): Layout =>
  (skills, name) => ({ [`${skills}/${pattern.replace("NAME", name)}`]: sound(name) });

const PATHS = [
  "NAME/SKILL.md",
  "NAME/skill.md",
  "NAME/Skill.md",
  "NAME/SKILL.MD",
  "NAME/SKILLS.md",
  "NAME/SKILL.md.txt",
  "NAME.md",
  "office/NAME.md",
  "office/NAME/SKILL.md",
  "_office/NAME/SKILL.md",
  ".office/NAME/SKILL.md",
  "office/.old/NAME/SKILL.md",
  "node_modules/NAME/SKILL.md",
  "a/b/NAME/SKILL.md",
  "a/b/c/NAME/SKILL.md",
  "a/b/c/d/NAME/SKILL.md",
  "a/b/c/d/e/NAME/SKILL.md",
  "a/b/c/d/e/f/NAME/SKILL.md",
  "a/b/c/d/e/f/g/h/i/j/k/NAME/SKILL.md",
];
const LAYOUTS: Record<string, Layout> = {
  ...Object.fromEntries(PATHS.map((path) => [path, at(path)])),
  "inside a skill": (skills, name) => ({
    [`${skills}/outer/SKILL.md`]: sound("outer"),
    [`${skills}/outer/${name}/SKILL.md`]: sound(name),
  }),
  "a linked folder": (skills, name) => ({
    [`library/${name}/SKILL.md`]: sound(name),
    [`${skills}/${name}`]: { link: `library/${name}` },
  }),
  "a linked file": (skills, name) => ({
    [`library/${name}/SKILL.md`]: sound(name),
    [`${skills}/${name}/SKILL.md`]: { link: `library/${name}/SKILL.md` },
  }),
  "a link to a file beside it": (skills, name) => ({
    [`${skills}/${name}/page.txt`]: sound(name),
    [`${skills}/${name}/SKILL.md`]: { link: `${skills}/${name}/page.txt` },
  }),
  "a broken link": (skills, name) => ({ [`${skills}/${name}`]: { link: `library/${name}` } }),
};

const named = (spell: (name: string) => string) => (name: string) => sound(spell(name));
const described = (text: string) => (name: string) => page(`name: ${name}`, `description: ${text}`);
const adding = (line: string) => [line.replaceAll("\n", "\\n"), (name: string) => sound(name, line)] as const;

/** The folder gets the same name. */
const NAMES: Record<string, (name: string) => string> = {
  "a capital": (name) => `My-${name}`,
  "an underscore": (name) => `my_${name}`,
  "a space": (name) => `my ${name}`,
  "a dot": (name) => `my.${name}`,
  "a colon": (name) => `my:${name}`,
  "a plus": (name) => `c++${name}`,
  "an accent": (name) => `reçu-${name}`,
  "two hyphens": (name) => `my--${name}`,
  "a hyphen first": (name) => `-${name}`,
  "a hyphen last": (name) => `${name}-`,
  "an underscore first": (name) => `_${name}`,
  "a digit first": (name) => `3d-${name}`,
  '"claude"': (name) => `claude-${name}`,
  "64 characters": (name) => name.padEnd(64, "x"),
  "65 characters": (name) => name.padEnd(65, "x"),
  "200 characters": (name) => name.padEnd(200, "x"),
};

const TEXTS: Record<string, (name: string) => string> = {
  "no name": () => page(`description: ${ABOUT}`),
  "an empty name": named(() => '""'),
  "a name that is a number": named(() => "2048"),
  "a name that is a list": named((name) => `[${name}]`),
  "a name unlike the folder": named((name) => `other-${name}`),
  "a name in quotes": named((name) => `"${name}"`),
  "no description": (name) => page(`name: ${name}`),
  "a description with no value": described(""),
  "an empty description": described('""'),
  "a blank description": described('"  "'),
  "a description that is a number": described("12"),
  "a description that is a list": described("[Sorts, receipts]"),
  "a description of 1,024 characters": described("Sorts. ".repeat(146).padEnd(1024, "x")),
  "a description of 1,025 characters": described("Sorts. ".repeat(146).padEnd(1025, "x")),
  "a description of 5,000 characters": described("Sorts. ".repeat(700).padEnd(5000, "x")),
  "a folded description": described(">\n  Sorts receipts\n  by month."),
  "a literal description": described("|\n  Sorts receipts.\n  Use it monthly."),
  "a description on two lines": described("Sorts receipts\n  by month."),
  "a description with a colon": described("Sorts receipts. Use when: the box is full."),
  "a description with a colon, in quotes": described('"Use when: the box is full."'),
  "a description with angle brackets": described("Sorts receipts into <month> folders."),
  "a description with an open quote": described('"Sorts receipts.'),
  "a description that starts with a backtick": described("`sort` for receipts."),
  "no frontmatter": () => "# Receipts\n\nSort them.\n",
  "an empty file": () => "",
  "no body": (name) => sound(name).replace("\nSort them.\n", ""),
  "frontmatter that is not closed": (name) => sound(name).replace("\n---\n", "\n"),
  "a blank line before the frontmatter": (name) => `\n${sound(name)}`,
  "a heading before the frontmatter": (name) => `# Receipts\n${sound(name)}`,
  "a byte order mark": (name) => `\ufeff${sound(name)}`,
  CRLF: (name) => sound(name).replaceAll("\n", "\r\n"),
  "a repeated key": (name) => sound(name, "license: MIT", "license: ISC"),
  ...Object.fromEntries(
    [
      "# A comment.",
      "license: MIT",
      "license: 2",
      "version: 1.2.0",
      "compatibility: Needs git.",
      "compatibility: [git]",
      "metadata:\n  author: Acme",
      "metadata:\n  version: 1.5",
      "metadata:\n\tauthor: Acme",
      "metadata: Acme",
      "metadata:\n  short-description: [a]",
      "allowed-tools: Read Grep",
      "allowed-tools: [Read, Grep]",
      "allowed-tools: 7",
      'argument-hint: "[month]"',
      "argument-hint: [month]",
      "argument-hint: [month] [year]",
      "disable-model-invocation: true",
      "disable-model-invocation: maybe",
      "user-invocable: maybe",
    ].map(adding),
  ),
};

export function skillTrees(seed: number): Tree[] {
  return HOSTS.flatMap((host) => {
    const tree = (subject: Tree["subject"], label: string, layout: Layout, skills?: string): Tree => {
      const random = seeded(seed, host, label);
      const name = `${random.pick(["tidy", "sort", "file"])}-${100_000 + random.below(900_000)}`;
      const files = layout(skills ?? random.pick(FOLDERS[host]), name);
      const isDescribed = JSON.stringify(files).includes("Sorts");
      return { host, subject, label, files, markers: isDescribed ? [name, "Sorts"] : [name], batch: "skills" };
    };
    const own = FOLDERS[host];
    const others = [...new Set([...Object.values(FOLDERS).flat(), ...OTHER_FOLDERS])].filter((it) => !own.includes(it));
    return [
      ...others.map((skills) => tree("place", `${skills}, NAME/SKILL.md`, at("NAME/SKILL.md"), skills)),
      ...own.flatMap((skills) => [
        ...Object.entries(LAYOUTS).map(([label, layout]) => tree("place", `${skills}, ${label}`, layout, skills)),
        // A skill at the top may hide those below it.
        { ...tree("place", `${skills}, SKILL.md`, at("SKILL.md"), skills), batch: "top" },
      ]),
      ...Object.entries(NAMES).map(([label, spell]) =>
        tree("skill", `a name with ${label}`, (skills, name) => at("NAME/SKILL.md")(skills, spell(name))),
      ),
      ...Object.entries(TEXTS).map(([label, text]) =>
        tree("skill", label, (skills, name) => ({ [`${skills}/${name}/SKILL.md`]: text(name) })),
      ),
    ];
  });
}
