#!/usr/bin/env node
import { check } from "./check.js";
import { type Command, Exit, UsageError } from "./command.js";
import { explainRule } from "./explain.js";
import { lock } from "./lock/index.js";
import { lsp } from "./lsp.js";
import { resolveCommand } from "./resolve/index.js";
import { siftCommand } from "./sift/index.js";
import { printable } from "./terminal.js";
import { verify } from "./verify.js";
import { version } from "./version.js";

const COMMANDS = new Map<string, Command>([
  ["check", check],
  ["explain", explainRule],
  ["verify", verify],
  ["resolve", resolveCommand],
  ["lock", lock],
  ["sift", siftCommand],
  ["lsp", lsp],
]);

const HELP = `capsift checks the files that describe what an AI agent may load.

Usage: capsift <command> [options]

${[...COMMANDS].map(([name, command]) => `  ${name.padEnd(9)}${command.summary}`).join("\n")}

"capsift <command> --help" lists the options of a command.
Exit status: 0 when all is well, 1 for findings, 2 when the command could not run.
`;

async function run([name, ...args]: string[]): Promise<Exit> {
  const command = COMMANDS.get(name ?? "");
  if (command && !args.includes("--help") && !args.includes("-h")) return command.run(args);
  if (command) {
    process.stdout.write(command.help);
  } else if (name === "--version" || name === "-V") {
    process.stdout.write(`capsift ${version()}\n`);
  } else if (name === "--help" || name === "-h" || name === "help") {
    process.stdout.write(COMMANDS.get(args[0] ?? "")?.help ?? HELP);
  } else if (name === undefined) {
    process.stderr.write(HELP);
    return Exit.CouldNotRun;
  } else {
    throw new UsageError(`There is no command "${name}". The commands are ${[...COMMANDS.keys()].join(", ")}.`);
  }
  return Exit.Well;
}

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

run(process.argv.slice(2))
  .catch((error: Error) => {
    process.stderr.write(`capsift: ${error.message.split("\n").map(printable).join("\n")}\n`);
    return Exit.CouldNotRun;
  })
  .then((status) => {
    process.exitCode = status;
  });
