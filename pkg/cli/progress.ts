import type { Progress } from "../node/index.js";
import { printAside } from "./print.js";

const BAR = 24;

/** Shows nothing for quick work. A terminal gets one line that is redrawn, and a log a line now and then. */
export function progressMeter(verb: string) {
  const { isTTY } = process.stderr;
  let due: number | undefined;
  let isDrawn = false;
  const mebibytes = (bytes: number) => Math.floor(bytes / 2 ** 20);
  return {
    show({ bytesDone, bytesTotal }: Progress) {
      due ??= performance.now() + 500;
      if (performance.now() < due) return;
      due = performance.now() + (isTTY ? 100 : 5000);
      isDrawn = isTTY;
      const line = `${verb} ${mebibytes(bytesDone)} of ${mebibytes(bytesTotal)} MiB`;
      const bar = "█".repeat(Math.floor((BAR * bytesDone) / (bytesTotal || 1))).padEnd(BAR, "░");
      printAside(isTTY ? `\r${bar} ${line}` : `${line}\n`);
    },
    clear() {
      if (isDrawn) printAside("\r\u001b[K");
    },
  };
}
