import { createRequire } from "node:module";

export function version(): string {
  // From dist/, where this is bundled.
  return createRequire(import.meta.url)("../package.json").version;
}
