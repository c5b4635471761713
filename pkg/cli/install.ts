import { withoutCredentials } from "#engine";
import { drawInstalled, drawProjectPlan } from "../draw/install.js";
import { drawDiagnostics } from "../draw/pieces.js";
import { printableJson } from "../draw/terminal.js";
import { DownloadError, type InstallProjectOptions, installProject } from "../node/index.js";
import { toApprove } from "../node/install/index.js";
import { ask } from "./ask.js";
import { type Command, Exit, parseFlags, UsageError, wantsJson, withBareUpgrade } from "./command.js";
import { print, printAside } from "./print.js";
import { progressMeter } from "./progress.js";
import { interruptibly, projectFolder } from "./project.js";

const FLAGS = {
  registry: { type: "string" },
  offline: { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  force: { type: "boolean" },
  "dry-run": { type: "boolean" },
  format: { type: "string" },
} as const;

const SHARED_HELP = `  --offline           Use no network
  --yes, -y           Approve the permissions and warnings that the lock does not have
  --force             Replace and remove the files that you have changed or added
  --dry-run           Show what would change
  --format FORMAT     pretty (the default) or json
`;

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>["values"];

export const add: Command = {
  summary: "Add capabilities to this project, and install them",
  help: `Usage: capsift add ID[@RANGE]... [options]

Puts each in capabilities.json, by default as ^ and its newest version, and then installs.

  --registry DIR|URL  Where the capabilities are. It is saved in capabilities.json.
${SHARED_HELP}`,
  run(args) {
    const { values, positionals } = parseFlags(args, FLAGS);
    if (positionals.length === 0) throw new UsageError('Say what to add, as in "capsift add acme/reports".');
    return run(values, { add: positionals });
  },
};

export const remove: Command = {
  summary: "Remove capabilities, and what only they needed",
  help: `Usage: capsift remove ID... [options]

  --registry DIR|URL  Where the capabilities are, if not where capabilities.json says
${SHARED_HELP}`,
  run(args) {
    const { values, positionals } = parseFlags(args, FLAGS);
    if (positionals.length === 0) throw new UsageError('Say what to remove, as in "capsift remove acme/reports".');
    return run(values, { remove: positionals });
  },
};

export const install: Command = {
  summary: "Install the capabilities of this project, as its lock has them",
  help: `Usage: capsift install [options]

Makes the project match capabilities.lock.json, and first brings that up to date with capabilities.json if it must.

  --frozen            Fail if the lock would change, or if you have changed an installed file
  --upgrade [ID]      Let this id, or all, leave the locked version. It can be repeated.
  --registry DIR|URL  Where the capabilities are, if not where capabilities.json says
${SHARED_HELP}`,
  run(args) {
    const more = { frozen: { type: "boolean" }, upgrade: { type: "string", multiple: true } } as const;
    const { values, positionals } = parseFlags(withBareUpgrade(args), { ...FLAGS, ...more });
    if (positionals.length > 0)
      throw new UsageError(
        '"install" takes no ids. Use "capsift add" for a new one, and --upgrade before each to upgrade.',
      );
    if (values.frozen && values.upgrade) throw new UsageError("Give --frozen or --upgrade, and not both.");
    return run(values, { frozen: values.frozen, upgrade: values.upgrade?.includes("") || values.upgrade });
  },
};

async function run(flags: Flags, wishes: InstallProjectOptions): Promise<Exit> {
  const [isJson, dryRun, meter] = [wantsJson(flags.format), flags["dry-run"], progressMeter("Fetched")];
  const canAsk = !isJson && process.stdin.isTTY === true;
  const result = await interruptibly((signal) =>
    installProject(projectFolder(), {
      ...wishes,
      registry: flags.registry,
      offline: flags.offline,
      force: flags.force,
      dryRun,
      signal,
      onPlan(plan) {
        meter.clear();
        const notes = drawDiagnostics(plan.lockChanged ? plan.diagnostics : [], (source) => [source, ""]);
        if (!isJson) print(notes + drawProjectPlan(plan, dryRun));
      },
      approve: (_, plan) => flags.yes || (canAsk && ask(`Approve the new ${toApprove(plan)}?`)),
      onProgress: meter.show,
    }),
  )
    .finally(meter.clear)
    .catch((error) => {
      throw error instanceof DownloadError ? new Error(`${error.message}\nNothing was changed.`) : error;
    });
  print(isJson ? printableJson(result) : drawInstalled(result, dryRun));
  if (result.ok && wishes.add && !dryRun) noteUnsavedCredentials(flags.registry);
  return result.ok ? Exit.Well : Exit.Findings;
}

export function noteUnsavedCredentials(registry = ""): void {
  if (withoutCredentials(registry) === registry) return;
  printAside("note: The registry was saved without its credentials. Give them with --registry each time.\n");
}
