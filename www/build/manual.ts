import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

const read = (path: string) => readFileSync(join(import.meta.dirname, "../..", path));

/** Writes the README and docs/ as pages under docs/, so that the manual is wherever the playground is hosted. */
export function manual(): Plugin {
  return {
    name: "manual",
    generateBundle() {
      const names = new Map([["README.md", "index.html"]]);
      for (const name of readdirSync(join(import.meta.dirname, "../../docs"))) {
        if (/\.(md|png)$/.test(name)) names.set(`docs/${name}`, name.replace(/\.md$/, ".html"));
      }
      const emit = (name: string, source: string | Uint8Array) =>
        this.emitFile({ type: "asset", fileName: `docs/${name}`, source });
      for (const [path, name] of names) emit(name, path.endsWith(".md") ? page(path, names) : read(path));
      emit("manual.css", `${read("www/src/styles/colors.css")}\n${read("www/src/styles/manual.css")}`);
    },
  };
}

function page(path: string, names: Map<string, string>): string {
  const markdown = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if ((token.type !== "link" && token.type !== "image") || /^(\w+:|#)/.test(token.href)) return;
      const [file = "", anchor] = token.href.split("#");
      const name = names.get(posix.join(posix.dirname(path), file));
      // The rest of the repository is not among the pages, so a link to it keeps only its words.
      Object.assign(token, name ? { href: anchor ? `${name}#${anchor}` : name } : { type: "em" });
    },
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>capsift: ${posix.basename(path, ".md")}</title>
<link rel="stylesheet" href="manual.css">
<nav><a href="index.html">capsift manual</a> <a href="../">Playground</a></nav>
<main>${markdown.parse(read(path).toString(), { async: false })}</main>
</html>
`;
}
