// Runs one git command to its end, and words its failure.

import { causeOf } from "../files.js";
import { startGit, stopGit } from "../git.js";
import { SourceError } from "./error.js";

export interface RunOptions {
  /** What the command is for, as in "Cannot fetch URL". */
  failure: string;
  input?: string;
  variables?: Record<string, string>;
  /** How long it may print nothing. */
  timeoutMs?: number;
  /** Is told each time that git reports progress. */
  onProgress?: () => void;
  signal?: AbortSignal;
}

const KEPT_CHARACTERS = 4096;
const NOISE =
  /\d+% \(|, done\.|^(remote: )?(Total|Enumerating|Counting)|^warning: filtering|^(From|Please make|and the repo)/;
const ABSENT = /not our ref|unadvertised object|couldn't find remote ref|no such remote ref|Cannot obtain needed/;
const DENIED =
  /could not read (Username|Password)|Authentication failed|Permission denied \(|Host key|not found|error: 40[13]/i;

export function run(repository: string, args: string[], options: RunOptions): Promise<Buffer> {
  const { failure, input, timeoutMs, signal } = options;
  signal?.throwIfAborted();
  const child = startGit(repository, args, options.variables);
  return new Promise<Buffer>((resolve, reject) => {
    const stop = (reason: unknown) => {
      stopGit(child);
      end(() => reject(reason));
    };
    const abort = () => stop(signal?.reason);
    const giveUp = () =>
      stop(new SourceError(`${failure}: there was no answer for ${Number(timeoutMs) / 1000} seconds.`));
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    const end = (settle: () => void) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      // A helper such as a shared ssh connection may outlive git, and hold this open.
      child.stderr.destroy();
      settle();
    };
    signal?.addEventListener("abort", abort);
    const output: Buffer[] = [];
    let errors = "";
    child.stdout.on("data", (chunk) => output.push(chunk) && timer?.refresh());
    child.stderr.on("data", (chunk) => {
      errors = (errors + chunk).slice(-KEPT_CHARACTERS);
      timer?.refresh();
      options.onProgress?.();
    });
    child.on("error", (error) => end(() => reject(cannotStart(error))));
    child.on("exit", (status) => {
      const succeed = () => end(() => resolve(Buffer.concat(output)));
      if (status === 0) child.stdout.readableEnded ? succeed() : child.stdout.on("end", succeed);
    });
    child.on(
      "close",
      (status) =>
        status !== 0 &&
        end(() => reject(status === null ? new SourceError(`${failure}: git was stopped.`) : worded(failure, errors))),
    );
    // If git fails before it reads this, its own error says more.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function cannotStart(error: NodeJS.ErrnoException): Error {
  const cause = error.code === "ENOENT" ? "it is not installed, or not on the PATH" : causeOf(error);
  return new Error(`Cannot run git, which fetches skills: ${cause}.`, { cause: error });
}

function worded(failure: string, errors: string): SourceError {
  const lines = errors.split(/[\r\n]+/).filter((line) => line.trim() !== "" && !NOISE.test(line));
  const words = [...new Set(lines.map((line) => `\n  ${line.replace(/^(fatal|error): /, "").trim()}`))]
    .slice(0, 4)
    .join("");
  // Git fails without a word when no ref matches a pattern.
  if (words === "") return new SourceError(`${failure}: it has no commits.`, true);
  const hint = DENIED.test(errors)
    ? "\nhint: It may not exist, or it is private. Git may ask for no password here, so give it a credential helper or an ssh agent."
    : "";
  return new SourceError(`${failure}. Git says:${words}${hint}`, ABSENT.test(errors));
}
