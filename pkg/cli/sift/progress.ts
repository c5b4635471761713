import type { CatalogProgress } from "../../node/index.js";
import { mebibytes, statusLine } from "../progress.js";

const LINES: Record<CatalogProgress["stage"], (done: number, total: number) => string> = {
  downloading: (done) => `Downloading the model: ${mebibytes(done)} MiB`,
  reading: (done, total) => `Reading the catalog: ${done} of ${total} files`,
  embedding: (done, total) => `Making vectors, which are kept for next time: ${done} of ${total} artifacts`,
};

/** Reading is shown only if it is slow. */
export function catalogMeter() {
  const { show, clear } = statusLine();
  return {
    show({ stage, done, total }: CatalogProgress) {
      show(stage, stage === "reading" ? 1000 : 0, () => LINES[stage](done, total));
    },
    clear,
  };
}
