import { printableJson } from "../../draw/terminal.js";
import { setupMergeDriver } from "../../node/index.js";
import { Exit, parseFlags, UsageError, wantsJson } from "../command.js";
import { print } from "../print.js";

export async function setup(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, { format: { type: "string" } });
  if (positionals.length > 0) throw new UsageError("Setting up takes no path. Run it inside the repository.");
  const isJson = wantsJson(values.format);
  const result = await setupMergeDriver(".", { cli: __filename });
  const summary = `Git now merges locks with capsift in this clone.
${result.added.length > 0 ? "Commit .gitattributes, which names the locks." : ".gitattributes already names the locks."}
Git does not share the rest, so after cloning each teammate runs: npx capsift lock setup
`;
  print(isJson ? printableJson(result) : summary);
  return Exit.Well;
}
