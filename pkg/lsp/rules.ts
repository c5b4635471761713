// Where each rule is explained: in the reference that is installed with the server.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../node/disk.js";

/** In the package, and in the extension. */
const PLACES = ["../docs/rules.md", "rules.md"];

let addresses: Map<string, string> | undefined;

/** An editor opens a local page as text, so the address names a line and not a heading. */
export function addressOfRule(code: string): string | undefined {
  if (!addresses) {
    const page = PLACES.map((place) => join(__dirname, place)).find(exists);
    addresses = new Map(page ? headingsOf(page) : []);
  }
  return addresses.get(code);
}

function* headingsOf(page: string): Generator<[code: string, address: string]> {
  for (const [at, line] of readFileSync(page, "utf8").split(/\r?\n/).entries()) {
    if (line.startsWith("## ")) yield [line.slice(3), `${pathToFileURL(page).href}#L${at + 1}`];
  }
}
