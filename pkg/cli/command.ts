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

export function parseFlags<T extends Flags>(args: string[], options: T): Parsed<T> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // After its first sentence, Node's message is about positional arguments.
    throw new UsageError(`${(error as Error).message.split(/\.\s/)[0]}. "--help" lists the options.`);
  }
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

/** parseArgs has no optional values, so an `--upgrade` with no id after it gets an empty one. */
export function withBareUpgrade(args: string[]): string[] {
  const isId = (text = "") => /^[a-z0-9-]+\/[a-z0-9-]+$/.test(text);
  return args.map((arg, index) => (arg === "--upgrade" && !isId(args[index + 1]) ? "--upgrade=" : arg));
}
