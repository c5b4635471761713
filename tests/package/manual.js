// The pages of the manual, for the tests that compare it with the product.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support.js";

/** The engine's tests write docs/rules.md, and run its examples. */
export const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && page !== "docs/rules.md",
);

export const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** The text of a generated list. Its group is the list's name. */
export const GENERATED = /(?<=^<!-- generated: (.+) -->\n)[\s\S]*?(?=^<!-- end -->$)/gm;

/** The fenced blocks outside the generated lists. A fence such as "```json file=a.json" gives a block its `file`. */
export function blocksOf(page) {
  const fences = read(page)
    .replace(GENERATED, "")
    .matchAll(/^ *(`{3,}|~{3,})(\w*)(?: file=(\S+))?.*\n([\s\S]*?)^ *\1$/gm);
  return [...fences].map(([, , language, file, text]) => ({ language, file, text }));
}
