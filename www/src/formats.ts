import type { FormatInfo, Kind } from "capsift/slim";

/** The build takes these from the engine, so that the page has them before the engine has loaded. */
declare const __FORMATS__: FormatInfo[];

export const FORMATS = __FORMATS__;
export const KIND_NAMES = Object.fromEntries(FORMATS.map(({ kind, title }) => [kind, title])) as Record<Kind, string>;

export const formatOf = (kind: string | null | undefined) => FORMATS.find((format) => format.kind === kind);

/** A file of these kinds has a name of its author's choice, or lies in a folder that has. Each has a name for a download. */
const PLAIN_NAMES: Partial<Record<Kind, string>> = {
  "agent-skill": "SKILL.md",
  "rasa-skill": "skill.md",
  "rasa-memory": "memory.yml",
  "openai-yaml": "openai.yaml",
  "agent-spec": "agent-spec.json",
  "sift-request": "sift-request.json",
  subagent: "subagent.md",
  "slash-command": "command.md",
  rule: "rule.md",
  "prompt-file": "prompt.md",
};

export const isNamedBySample = (kind: Kind) => kind in PLAIN_NAMES;

/** For a text that has no name. */
export const fileNameOf = (kind: Kind | null | undefined) =>
  kind && (PLAIN_NAMES[kind] ?? formatOf(kind)?.path.split("/").at(-1));
