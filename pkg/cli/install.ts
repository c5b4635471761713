import { isSource, withoutCredentials } from "#engine";
import { listHosts } from "../api/index.js";
import { drawInstalled, drawProjectPlan } from "../draw/install.js";
import { drawDiagnostics } from "../draw/pieces.js";
import { drawListing } from "../draw/skills.js";
import { printableJson } from "../draw/terminal.js";
import {
  DownloadError,
  findSkills,
  type InstallProjectOptions,
  importSkillsLock,
  installProject,
  SourceError,
} from "../node/index.js";
import { question } from "../node/install/plan.js";
import { sourceOf } from "../node/skills/sources.js";
import { ask } from "./ask.js";
import {
  type Command,
  Exit,
  oneOf,
  parseFlags,
  refuseFlags,
  UsageError,
  wantsJson,
  withBareUpgrade,
  withLists,
} from "./command.js";
import { print, printAside } from "./print.js";
import { progressMeter } from "./progress.js";
import { interruptibly, projectFolder } from "./project.js";

const FLAGS = {
  host: { type: "string", multiple: true },
  registry: { type: "string" },
  offline: { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  force: { type: "boolean" },
  "dry-run": { type: "boolean" },
  format: { type: "string" },
} as const;

const SHARED_HELP = `  --host HOST...      The hosts that get the skills, which are saved as "skillsFor"
  --offline           Use no network
  --yes, -y           Approve the permissions and warnings that the lock does not have
  --force             Replace and remove the files that you have changed or added
  --dry-run           Show what would change
  --format FORMAT     pretty (the default) or json
`;

const REGISTRY_HELP = "  --registry DIR|URL  Where the capabilities are, if not where capabilities.json says\n";

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>["values"];

export const add: Command = {
  summary: "Add skills from git or capabilities to this project, and install them",
  help: `Usage: capsift add SOURCE --skill NAME... | --all [options]
       capsift add ID[@RANGE]... [options]

SOURCE is OWNER/REPO on GitHub, the URL of any git repository or of a folder in one, or a path that starts with ./
Without --skill or --all it lists the skills there, and GitHub is then written github:OWNER/REPO.
An ID is that of a capability. It goes in capabilities.json, by default as ^ and its newest version.

  --skill NAME...     The skills to add
  --all               Add all the skills of the source
  --ref REF|RANGE     A branch, a tag, a commit, or a range over the tags. The default is the default branch.
  --diff              Also show the text of each skill, and change nothing
  --registry DIR|URL  Where the capabilities are. It is saved in capabilities.json.
${SHARED_HELP}`,
  async run(args) {
    const more = {
      skill: { type: "string", multiple: true },
      all: { type: "boolean" },
      ref: { type: "string" },
      diff: { type: "boolean" },
    } as const;
    const { values, positionals } = parseFlags(withLists(args, ["--skill", "--host"]), { ...FLAGS, ...more });
    const { skill, all, ref, diff } = values;
    const [source] = positionals;
    if (source === undefined) throw new UsageError('Say what to add, as in "capsift add OWNER/REPO --skill pdf".');
    if (!skill && !all && !positionals.some(isSource)) {
      refuseFlags(values, ["ref", "diff"], "is for skills from git. Name them with --skill, or give --all");
      return run(values, { add: positionals });
    }
    if (positionals.length > 1) throw new UsageError("Give one source at a time.");
    if (skill && all) throw new UsageError("Give --skill or --all, and not both.");
    refuseFlags(values, ["registry"], "is for capabilities, and not for skills from git");
    const names = skill?.flatMap((names) => names.split(",")) ?? skillIn(source);
    if (all || names) return run(values, { add: positionals, skills: all || names?.includes("*") || names, ref, diff });
    const listing = await interruptibly((signal) =>
      findSkills(source, { ref, folder: projectFolder(), offline: values.offline, signal }),
    );
    print(
      wantsJson(values.format) ? printableJson(listing) : drawListing(listing, ref ? `${source} --ref ${ref}` : source),
    );
    return listing.skills.length > 0 ? Exit.Well : Exit.Findings;
  },
};

export const remove: Command = {
  summary: "Remove skills or capabilities, and what only they needed",
  help: `Usage: capsift remove NAME|ID... [options]

${REGISTRY_HELP}${SHARED_HELP}`,
  run(args) {
    const { values, positionals } = parseFlags(args, FLAGS);
    if (positionals.length === 0) throw new UsageError('Say what to remove, as in "capsift remove pdf".');
    return run(values, { remove: positionals });
  },
};

export const install: Command = {
  summary: "Install the skills and capabilities of this project, as its lock has them",
  help: `Usage: capsift install [options]

Makes the project match capabilities.lock.json, and first brings that up to date with capabilities.json if it must.
A project that has only a skills-lock.json gets the files that its hashes name, and no file of capsift's.

  --frozen            Fail if the lock would change, or if you have changed an installed file
  --upgrade [NAME|ID] Let this skill or capability, or all, leave the locked version. It can be repeated.
  --diff              Show the patch and the commits of each skill that would change, and change nothing
${REGISTRY_HELP}${SHARED_HELP}`,
  run(args) {
    const more = {
      frozen: { type: "boolean" },
      upgrade: { type: "string", multiple: true },
      diff: { type: "boolean" },
    } as const;
    const listed = withLists(
      withBareUpgrade(args, (text) => /^\w/.test(text)),
      ["--host", "--upgrade"],
    );
    const { values, positionals } = parseFlags(listed, { ...FLAGS, ...more });
    if (positionals.length > 0)
      throw new UsageError(
        '"install" takes no ids. Use "capsift add" for a new one, and --upgrade before each to upgrade.',
      );
    const { frozen, upgrade, diff } = values;
    if (frozen && upgrade) throw new UsageError("Give --frozen or --upgrade, and not both.");
    return run(values, { frozen, upgrade: upgrade?.includes("") || upgrade, diff });
  },
};

export const importCommand: Command = {
  summary: "Turn a skills-lock.json into capabilities.json and its lock",
  help: `Usage: capsift import [options]

Pins each skill to a commit that has the files which its hash names, and installs it. For one that it cannot find, it
asks before it takes the newest version. skills-lock.json stays as it is.

${REGISTRY_HELP}${SHARED_HELP}`,
  run(args) {
    const { values, positionals } = parseFlags(withLists(args, ["--host"]), FLAGS);
    if (positionals.length > 0) throw new UsageError('"import" takes no path. Run it where the skills-lock.json is.');
    return run(values, {}, importSkillsLock);
  },
};

async function run(flags: Flags, wishes: InstallProjectOptions, work = installProject): Promise<Exit> {
  const [isJson, dryRun, meter] = [wantsJson(flags.format), flags["dry-run"] || wishes.diff, progressMeter("Fetched")];
  const canAsk = !isJson && process.stdin.isTTY === true;
  const hosts = flags.host
    ?.flatMap((names) => names.split(","))
    .map((name) =>
      oneOf(
        "host",
        name,
        listHosts().map(({ host }) => host),
      ),
    );
  const result = await interruptibly((signal) =>
    work(projectFolder(), {
      ...wishes,
      hosts: hosts && [...new Set(hosts)],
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
      approve: flags.yes || (canAsk && ((_, plan) => ask(question(plan)))),
      onProgress: meter.show,
      onFetch: meter.showFetch,
    }),
  )
    .finally(meter.clear)
    .catch((error) => {
      const isOfSource = error instanceof DownloadError || error instanceof SourceError;
      throw isOfSource ? new Error(`${error.message}\nNothing was changed.`) : error;
    });
  print(isJson ? printableJson(result) : drawInstalled(result, dryRun));
  if (result.ok && wishes.add && !dryRun) noteUnsavedCredentials(flags.registry);
  return result.ok ? Exit.Well : Exit.Findings;
}

/** The name in a source such as `github:OWNER/REPO@NAME`. */
function skillIn(source: string): string[] | undefined {
  const { skill } = sourceOf(source);
  return skill === undefined ? undefined : [skill];
}

export function noteUnsavedCredentials(registry = ""): void {
  if (withoutCredentials(registry) === registry) return;
  printAside("note: The registry was saved without its credentials. Give them with --registry each time.\n");
}
