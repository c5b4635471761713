import { drawLeftOut, section } from "../draw/pieces.js";
import { count, printable, printableJson } from "../draw/terminal.js";
import { buildRegistry } from "../node/index.js";
import { type Command, dispatch, Exit, parseFlags, UsageError, wantsJson } from "./command.js";
import { print } from "./print.js";

export const registry: Command = {
  summary: "Publish capabilities as a registry of static files",
  help: `Usage: capsift registry build SRC... --out DIR

Adds the capabilities in or below each SRC to the registry in DIR, which any web server can serve.
Each must pass "capsift verify", and hold no secret and no placeholder. A published version is never changed.

  --format FORMAT  pretty (the default) or json
`,
  run: dispatch("registry", { build }),
};

async function build(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, { out: { type: "string" }, format: { type: "string" } });
  const isJson = wantsJson(values.format);
  if (positionals.length === 0 || !values.out) throw new UsageError("Give the folders to publish, and --out DIR.");
  const result = await buildRegistry(positionals, values.out);
  const { ok, published, unchanged, refusals } = result;
  const list = section(
    "Published",
    published.map(({ id, version }) => `${id} ${version}`),
  );
  const already = unchanged.length > 0 ? ` ${unchanged.length} had been published already.` : "";
  const text = ok
    ? `${list}Added ${count(published.length, "version")} to ${printable(values.out)}.${already}\n`
    : `${refusals.join("\n\n").split("\n").map(printable).join("\n")}\n\nNothing was published.\n`;
  print(isJson ? printableJson(result) : drawLeftOut(result.leftOut) + text);
  return ok ? Exit.Well : Exit.Findings;
}
