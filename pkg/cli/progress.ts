import { printable } from "../draw/terminal.js";
import type { Progress } from "../node/index.js";
import { printAside } from "./print.js";

const BAR = 24;
const ERASE = "\r\u001b[K";

export const mebibytes = (bytes: number) => Math.floor(bytes / 2 ** 20);

/** A terminal gets one line that is redrawn, and a log a line now and then. */
export function statusLine() {
  const { isTTY } = process.stderr;
  let current: string | undefined;
  let due = 0;
  let isDrawn = false;
  return {
    /** Nothing is shown for the first `quietMs` of a stage. */
    show(stage: string, quietMs: number, describe: (isTerminal: boolean) => string) {
      if (stage !== current) due = performance.now() + quietMs;
      current = stage;
      if (performance.now() < due) return;
      due = performance.now() + (isTTY ? 100 : 5000);
      isDrawn = isTTY;
      printAside(isTTY ? ERASE + describe(true) : `${describe(false)}\n`);
    },
    clear() {
      if (isDrawn) printAside(ERASE);
    },
  };
}

/** Shows nothing for quick work. */
export function progressMeter(verb: string) {
  const { show, clear } = statusLine();
  return {
    show({ bytesDone, bytesTotal }: Progress) {
      show(verb, 500, (isTerminal) => {
        const line = `${verb} ${mebibytes(bytesDone)} of ${mebibytes(bytesTotal)} MiB`;
        const bar = "█".repeat(Math.floor((BAR * bytesDone) / (bytesTotal || 1))).padEnd(BAR, "░");
        return isTerminal ? `${bar} ${line}` : line;
      });
    },
    showFetch: (git: string) => show("git", 1000, () => `Fetching ${printable(git)}`),
    clear,
  };
}
