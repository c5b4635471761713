import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** Writes licenses.txt from the dependencies, because Vite's own list misses fonts, the worker and linked packages. */
export function notices(): Plugin {
  let root = "";
  const read = (...path: string[]) => readFileSync(join(root, ...path), "utf8");
  const dependenciesOf = (folder: string) => Object.keys(JSON.parse(read(folder, "package.json")).dependencies ?? {});

  function noticeOf(name: string): string {
    const files = readdirSync(join(root, "node_modules", name)).filter((file) => /^licen[cs]e/i.test(file));
    if (files.length === 0) throw new Error(`${name} has no licence file.`);
    return [`# ${name}`, ...files.map((file) => read("node_modules", name, file))].join("\n\n");
  }

  return {
    name: "notices",
    configResolved(config) {
      root = config.root;
    },
    generateBundle() {
      const names = new Set(dependenciesOf("."));
      for (const name of names) {
        // What capsift depends on is for Node alone. It brings a browser the crates in its wasm.
        if (name !== "capsift") for (const next of dependenciesOf(join("node_modules", name))) names.add(next);
      }
      const texts = [...[...names].sort().map(noticeOf), read("node_modules/capsift/dist/THIRD-PARTY-NOTICES.md")];
      // The byte order mark is for servers that name no character set.
      this.emitFile({ type: "asset", fileName: "licenses.txt", source: `\uFEFF${texts.join("\n\n")}` });
    },
  };
}
