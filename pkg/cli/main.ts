#!/usr/bin/env node
import { version } from "../node/version.js";
import { check } from "./check.js";
import { type Command, Exit, UsageError } from "./command.js";
import { explainRule } from "./explain.js";
import { init } from "./init.js";
import { add, importCommand, install, remove } from "./install.js";
import { list } from "./list.js";
import { lock } from "./lock/index.js";
import { lsp } from "./lsp.js";
import { exitWith, print, printAside, printError } from "./print.js";
import { registry } from "./registry.js";
import { resolveCommand } from "./resolve/index.js";
import { siftCommand } from "./sift/index.js";
import { tools } from "./tools.js";
import { verify } from "./verify.js";

const COMMANDS = new Map<string, Command>([
  ["check", check],
  ["init", init],
  ["add", add],
  ["remove", remove],
  ["install", install],
  ["import", importCommand],
  ["list", list],
  ["tools", tools],
  ["explain", explainRule],
  ["verify", verify],
  ["resolve", resolveCommand],
  ["lock", lock],
  ["registry", registry],
  ["sift", siftCommand],
  ["lsp", lsp],
]);

const HELP = `capsift checks and installs the files that describe what an AI agent may load.

Usage: capsift <command> [options]

${[...COMMANDS].map(([name, command]) => `  ${name.padEnd(10)}${command.summary}`).join("\n")}

"capsift <command> --help" lists the options of a command.
Exit status: 0 when all is well, 1 for findings, 2 when the command could not run.
`;

async function run([name, ...args]: string[]): Promise<Exit> {
  const command = COMMANDS.get(name ?? "");
  if (command && !args.includes("--help") && !args.includes("-h")) return command.run(args);
  if (command) {
    print(command.help);
  } else if (name === "--version" || name === "-V") {
    print(`capsift ${version()}\n`);
  } else if (name === "--help" || name === "-h" || name === "help") {
    print(COMMANDS.get(args[0] ?? "")?.help ?? HELP);
  } else if (name === undefined) {
    printAside(HELP);
    return Exit.CouldNotRun;
  } else {
    throw new UsageError(`There is no command "${name}". The commands are ${[...COMMANDS.keys()].join(", ")}.`);
  }
  return Exit.Well;
}

run(process.argv.slice(2)).then(exitWith, (error: Error) => {
  printError(error);
  exitWith(Exit.CouldNotRun);
});
