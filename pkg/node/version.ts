import { readFileSync } from "node:fs";
import { join } from "node:path";

export function version(): string {
  // From dist/, where this is bundled.
  return JSON.parse(readFileSync(join(__dirname, "../package.json"), "utf8")).version;
}
