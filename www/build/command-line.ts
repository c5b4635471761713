import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";

const at = (path: string) => normalizePath(join(import.meta.dirname, "../..", path));

/** What the page has in the place of each module that needs a machine. */
const STAND_INS = new Map([
  ["#engine", at("pkg/engine/bindings.ts")],
  ["node:path", at("www/src/engine/disk/path.ts")],
  [at("pkg/node/disk.ts"), at("www/src/engine/disk/memory.ts")],
  [at("pkg/node/git.ts"), at("www/src/engine/disk/git.ts")],
  [at("pkg/node/network/transport.ts"), at("www/src/engine/disk/transport.ts")],
  [at("pkg/node/write/index.ts"), at("www/src/engine/disk/write.ts")],
]);

/** Lets the page import the command line's own code as `@pkg/…`, and run it on a disk in memory. */
export function commandLine(): Plugin {
  return {
    name: "command-line",
    enforce: "pre",
    async resolveId(id, importer) {
      if (id.startsWith("@pkg/")) return at(id.slice(1));
      if (!importer?.startsWith(at("pkg/"))) return undefined;
      const standIn = STAND_INS.get(id) ?? STAND_INS.get((await this.resolve(id, importer))?.id ?? "");
      if (!standIn && id.startsWith("node:")) {
        this.error(`${importer} imports ${id}, which a browser does not have. Go through pkg/node/disk.ts.`);
      }
      return standIn;
    },
  };
}
