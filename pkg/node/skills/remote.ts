// Fetches from one repository into a bare one of our own, which lasts for one command.
//
// Commits and trees come first, and then only the files that are needed. A server that cannot leave files out sends them
// all at once.

import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { chooseRef, isCommit } from "#engine";
import type { ChosenRef, GitSource } from "../../engine/generated/types.js";
import { sha256 } from "../digest.js";
import type { FetchOptions } from "../store/index.js";
import { writing } from "../write/index.js";
import { ended, SourceError } from "./error.js";
import { run } from "./run.js";

const USUAL_TIMEOUT_MS = 30_000;
const WHOLE_HISTORY = 2 ** 31 - 1;
const SETTINGS = [
  "protocol.ext.allow=never",
  // Earlier versions cannot ask for a single file.
  "protocol.version=2",
  `core.hooksPath=${devNull}`,
  "remote.capsift.promisor=true",
  "remote.capsift.partialCloneFilter=blob:none",
  // The repository is thrown away, so it need not be tidy or outlive a power cut.
  "fetch.unpackLimit=1",
  "fetch.writeCommitGraph=false",
  "maintenance.auto=false",
  "gc.auto=0",
  "core.fsync=none",
];
const FETCH = [
  "fetch",
  "--progress",
  "--filter=blob:none",
  "--no-tags",
  "--no-recurse-submodules",
  "--no-write-fetch-head",
];

export interface RemoteOptions extends FetchOptions {
  /** For git. */
  variables: Record<string, string>;
}

export class Remote {
  private depth = 1;
  private names: Promise<string> | undefined;
  private readonly fetched = new Map<string, number>();

  constructor(
    private readonly source: GitSource,
    readonly folder: string,
    private readonly options: RemoteOptions,
  ) {
    // This is all that git needs, whatever defaults it has for a new repository.
    writing(folder, () => {
      for (const name of ["objects", "refs"]) mkdirSync(join(folder, name), { recursive: true });
      writeFileSync(join(folder, "HEAD"), "ref: refs/heads/none\n");
    });
  }

  /** Fetches what a ref or the default branch stands for, and gives a name by which git now knows that. */
  async fetchRef(ref: string | undefined): Promise<string> {
    const chosen = ref === undefined ? { name: "HEAD" } : isCommit(ref) ? { commit: ref } : await this.choose(ref);
    if ("commit" in chosen) {
      await (isCommit(chosen.commit) ? this.fetchCommits([chosen.commit]) : this.fetchEverything());
      return chosen.commit;
    }
    const own = `refs/wanted/${sha256(chosen.name)}`;
    await this.fetchOnce([`+${chosen.name}:${own}`]).catch((error) => {
      const cause = `${this.source.git} is empty, or has no default branch.\nhint: --ref names a branch.`;
      throw ref === undefined && error.isAbsent ? new SourceError(cause, true) : error;
    });
    return own;
  }

  fetchCommits(commits: string[]): Promise<void> {
    return this.fetchOnce(commits.map((commit) => `+${commit}:refs/pinned/${commit}`));
  }

  /** From now on, each fetch brings the whole history of what it asks for. */
  deepen(): void {
    this.depth = WHOLE_HISTORY;
  }

  fetchEverything(): Promise<void> {
    this.deepen();
    return this.fetchOnce(["heads", "tags", "remotes"].map((kind) => `+refs/${kind}/*:refs/all/${kind}/*`));
  }

  async fetchFiles(ids: string[]): Promise<void> {
    await this.ask(["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, "--stdin"], ids);
  }

  private async fetchOnce(refspecs: string[]): Promise<void> {
    const due = [...new Set(refspecs)].filter((refspec) => this.fetched.get(refspec) !== this.depth);
    if (due.length === 0) return;
    await this.ask([...FETCH, `--depth=${this.depth}`, "--update-shallow", "--stdin"], due);
    for (const refspec of due) this.fetched.set(refspec, this.depth);
  }

  private async choose(ref: string): Promise<ChosenRef> {
    this.names ??= this.ask(["ls-remote", "--heads", "--tags", "--refs"]).then((list) =>
      list.toString().replace(/^\w+\t/gm, ""),
    );
    const { Ok: chosen, Err: fault } = JSON.parse(chooseRef(ref, await this.names));
    if (fault) throw new SourceError(`Cannot use ${this.source.git}. ${ended(fault)}`, true);
    return chosen;
  }

  private ask(command: string[], lines: string[] = []): Promise<Buffer> {
    const { address, git, isLocal } = this.source;
    const { offline, onFetch, signal, variables, timeoutMs = USUAL_TIMEOUT_MS } = this.options;
    if (offline && !isLocal && !address.startsWith("file:"))
      throw new SourceError(`What is needed of ${git} is not in the cache.\nhint: Run this once without --offline.`);
    // A repository on this disk may be a large project, and by default would send all its files.
    const local = isLocal ? ["remote.capsift.uploadPack=git -c uploadpack.allowFilter=true upload-pack"] : [];
    const settings = [...SETTINGS, ...local, `remote.capsift.url=${address}`].flatMap((setting) => ["-c", setting]);
    const input = lines.map((line) => `${line}\n`).join("");
    return run(this.folder, [...settings, ...command, "capsift"], {
      failure: `Cannot fetch ${git}`,
      input,
      variables,
      onProgress: () => onFetch?.(git),
      timeoutMs,
      signal,
    });
  }
}
