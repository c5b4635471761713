import type { CatalogProgress } from "../../node/index.js";
import { printAside } from "../print.js";

const LINES: Record<CatalogProgress["stage"], (done: number, total: number) => string> = {
  downloading: (done) => `Downloading the model: ${Math.floor(done / 2 ** 20)} MiB`,
  reading: (done, total) => `Reading the catalog: ${done} of ${total} files`,
  embedding: (done, total) => `Making vectors, which are kept for next time: ${done} of ${total} artifacts`,
};

/** A terminal gets one line that is redrawn, and a log a line now and then. Reading is shown only if it is slow. */
export function catalogMeter() {
  const { isTTY } = process.stderr;
  let current: CatalogProgress["stage"] | undefined;
  let due = 0;
  let isDrawn = false;
  return {
    show({ stage, done, total }: CatalogProgress) {
      if (stage !== current) due = stage === "reading" ? performance.now() + 1000 : 0;
      current = stage;
      if (performance.now() < due) return;
      due = performance.now() + (isTTY ? 100 : 5000);
      isDrawn = isTTY;
      const line = LINES[stage](done, total);
      printAside(isTTY ? `\r\u001b[K${line}` : `${line}\n`);
    },
    clear() {
      if (isDrawn) printAside("\r\u001b[K");
    },
  };
}
