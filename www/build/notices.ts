import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** Writes licenses.txt. It goes by the lock, because Vite's own list misses fonts, the worker and linked packages. */
export function notices(): Plugin {
  let root = "";
  const read = (...path: string[]) => readFileSync(join(root, ...path), "utf8");

  function noticeOf(folder: string): string {
    const { name, version } = JSON.parse(read(folder, "package.json"));
    const files = readdirSync(join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
    if (files.length === 0) throw new Error(`${name} has no licence file.`);
    return [`# ${name} ${version}`, ...files.map((file) => read(folder, file))].join("\n\n");
  }

  return {
    name: "notices",
    configResolved(config) {
      root = config.root;
    },
    generateBundle() {
      const packages: Record<string, { dev?: boolean }> = JSON.parse(read("package-lock.json")).packages;
      const shipped = Object.keys(packages).filter((path) => path.startsWith("node_modules/") && !packages[path]?.dev);
      const crates = read("node_modules/capsift/dist/THIRD-PARTY-NOTICES.md");
      this.emitFile({
        type: "asset",
        fileName: "licenses.txt",
        source: [...shipped.map(noticeOf), crates].join("\n\n"),
      });
    },
  };
}
