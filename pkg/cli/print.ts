// All that the command line prints goes through here, so that output which is lost fails the command.

import { fstatSync, writeFileSync } from "node:fs";
import type { Source } from "../api/boundary.js";
import { printable } from "../draw/terminal.js";
import { causeOf } from "../node/files.js";
import { Exit } from "./command.js";

let hasFailed = false;

export const print = (text: Source) => write(1, text);
export const printAside = (text: Source) => write(2, text);

export function printError({ message }: Error): void {
  printAside(`capsift: ${message.split("\n").map(printable).join("\n")}\n`);
}

export function exitWith(status: Exit): void {
  process.exitCode = hasFailed ? Exit.CouldNotRun : status;
}

function write(descriptor: 1 | 2, text: Source): void {
  try {
    // Node's stream for a file drops the rest of a short write.
    if (fstatSync(descriptor).isFile()) writeFileSync(descriptor, text);
    else streamOf(descriptor).write(text);
  } catch (error) {
    fail(descriptor, error as Error);
  }
}

const watched = new Set<number>();

function streamOf(descriptor: 1 | 2): NodeJS.WriteStream {
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  if (!watched.has(descriptor)) stream.on("error", (error) => fail(descriptor, error));
  watched.add(descriptor);
  return stream;
}

function fail(descriptor: 1 | 2, error: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early, which is no failure.
  if (hasFailed || error.code === "EPIPE") return;
  hasFailed = true;
  exitWith(Exit.CouldNotRun);
  if (descriptor === 1) printError(new Error(`Cannot write to standard output: ${causeOf(error)}`));
}
