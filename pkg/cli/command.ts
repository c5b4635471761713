import { type ParseArgsConfig, parseArgs } from "node:util";

export const Exit = { Well: 0, Findings: 1, CouldNotRun: 2 } as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

export interface Command {
  summary: string;
  help: string;
  run(args: string[]): Promise<Exit>;
}

export class UsageError extends Error {}

type Flags = NonNullable<ParseArgsConfig["options"]>;
type Parsed<T extends Flags> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

/** Of an option that is given twice, Node would keep the last without a word. */
export function parseFlags<T extends Flags>(args: string[], options: T): Parsed<T> {
  const parsed = withUsageErrors(() => parseArgs({ args, options, allowPositionals: true, tokens: true }));
  const first = new Map<string, string | undefined>();
  for (const token of parsed.tokens ?? []) {
    if (token.kind !== "option" || options[token.name]?.multiple) continue;
    if ((first.get(token.name) ?? token.value) !== token.value) throw new UsageError(`Give --${token.name} only once.`);
    first.set(token.name, token.value);
  }
  return parsed as Parsed<T>;
}

function withUsageErrors<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    // After its first sentence, Node's message is about positional arguments.
    throw new UsageError(`${(error as Error).message.split(/\.\s/)[0]}. "--help" lists the options.`);
  }
}

/** Refuses the first of these options that was given, since it would have no effect. `why` follows its name. */
export function refuseFlags<T extends object>(values: T, names: (keyof T & string)[], why: string): void {
  const given = names.find((name) => values[name] !== undefined);
  if (given !== undefined) throw new UsageError(`--${given} ${why}.`);
}

export function oneOf<T extends string>(flag: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((choice) => choice === value);
  if (choice === undefined) throw new UsageError(`--${flag} cannot be "${value}". Use one of: ${choices.join(", ")}.`);
  return choice;
}

/** Whether `--format` asks for JSON, in a command whose only other format is `pretty`. */
export function wantsJson(format: string | undefined): boolean {
  return oneOf("format", format ?? "pretty", ["pretty", "json"]) === "json";
}

/** The `run` of a command whose first argument says what to do. */
export function dispatch(name: string, actions: Record<string, Command["run"]>): Command["run"] {
  return ([action = "", ...args]) => {
    const run = Object.hasOwn(actions, action) ? actions[action] : undefined;
    if (!run) throw new UsageError(`After "${name}" comes one of: ${Object.keys(actions).join(", ")}.`);
    return run(args);
  };
}

/** parseArgs has no optional values, so an `--upgrade` with no id or name after it gets an empty one. */
export function withBareUpgrade(
  args: string[],
  isName = (text: string) => /^[a-z0-9-]+\/[a-z0-9-]+$/.test(text),
): string[] {
  return args.map((arg, index) => (arg === "--upgrade" && !isName(args[index + 1] ?? "") ? "--upgrade=" : arg));
}

/** Reads `--skill a b` as `--skill a --skill b`. A word with a slash or a colon is a source, and ends the list. */
export function withLists(args: string[], flags: string[]): string[] {
  let open: string | undefined;
  return args.flatMap((arg, index) => {
    const before = args[index - 1] ?? "";
    if (open && !flags.includes(before) && /^\w[^/\\:]*$/.test(arg)) return [open, arg];
    open = flags.includes(before) ? before : undefined;
    return arg;
  });
}
