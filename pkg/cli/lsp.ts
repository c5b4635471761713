import { join } from "node:path";
import { type Command, Exit, parseFlags, UsageError } from "./command.js";
import { printAside } from "./print.js";

export const lsp: Command = {
  summary: "Run the language server, for an editor",
  help: `Usage: capsift lsp

Speaks the Language Server Protocol on standard input and output. An editor starts it; docs/hosts.md says how.

  --stdio              Accepted, and changes nothing
  --clientProcessId N  Stop when this process has ended
`,

  async run(args) {
    const { positionals } = parseFlags(args, { stdio: { type: "boolean" }, clientProcessId: { type: "string" } });
    if (positionals.length > 0) throw new UsageError("The language server takes no paths. An editor starts it.");
    if (process.stdin.isTTY) printAside("Waiting for an editor on standard input. Ctrl+C stops this.\n");
    // It is a bundle of its own, so that no other command pays for loading it.
    require(join(__dirname, "lsp.cjs"));
    return Exit.Well;
  },
};
