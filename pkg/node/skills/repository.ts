// A repository as commits, folders and files. Nothing is ever checked out, so no hook, filter or setting touches the bytes.

import { rmSync } from "node:fs";
import type { GitSource, TreeEntry } from "../../engine/generated/types.js";
import type { Commit } from "./change.js";
import { SourceError } from "./error.js";
import { type Allowance, type GitObject, ObjectReader } from "./objects.js";
import { Remote, type RemoteOptions } from "./remote.js";
import { run } from "./run.js";

/** An entry of one tree. It has no `kind` if it is a tree itself. */
type Child = Omit<TreeEntry, "kind"> & Partial<TreeEntry>;

const KINDS = new Map<string, TreeEntry["kind"]>([
  ["100755", "executable"],
  ["120000", "link"],
  ["160000", "submodule"],
]);
/** Of a commit or a tree. */
const MOST_BYTES = 32 * 2 ** 20;
const MOST_TREES_KEPT = 20_000;

/** One caller at a time may use it, since two fetches would meet in its folder. */
export class Repository {
  readonly remote: Remote;
  private reader: ObjectReader | undefined;
  private readonly trees = new Map<string, Promise<Child[]>>();
  private readonly loaded = new Set<string>();
  private hasAllFiles: boolean | undefined;

  constructor(
    readonly source: GitSource,
    folder: string,
    private readonly options: RemoteOptions,
  ) {
    this.remote = new Remote(source, folder, options);
  }

  /** The commit that a ref stands for. The default is the default branch. */
  async tip(ref: string | undefined): Promise<string> {
    const commit = await this.commit(await this.remote.fetchRef(ref));
    if (!commit) throw new SourceError(`${this.source.git} has no commit ${ref}.`, true);
    return commit.id;
  }

  async commit(name: string): Promise<Commit | undefined> {
    const object = await this.object(`${name}^{commit}`);
    const text = object?.bytes.toString() ?? "";
    const seconds = Number(/^committer .* (\d{1,11}) \S+$/m.exec(text)?.[1] ?? 0);
    const date = new Date(seconds * 1000).toISOString().slice(0, 10);
    return object && { id: object.id, date, subject: /\n\n(.{0,200})/.exec(text)?.[1] ?? "" };
  }

  /** The id of a folder, if the commit has it. */
  async treeAt(commit: string, folder: string): Promise<string | undefined> {
    const object = await this.object(`${commit}:${folder === "." ? "" : folder}`);
    if (object?.type !== "tree") return undefined;
    this.remember(object.id, Promise.resolve(childrenOf(object.bytes)));
    return object.id;
  }

  /** All that lies below a tree. Nothing if that is more than `most`, as a few small trees can make it. */
  async entriesOf(tree: string, most: number): Promise<TreeEntry[] | undefined> {
    const entries: TreeEntry[] = [];
    let left = most;
    for (let level = [{ id: tree, path: "" }]; level.length > 0; ) {
      const [above, lists] = [level, await Promise.all(level.map(({ id }) => this.children(id)))];
      level = [];
      for (const [at, children] of lists.entries()) {
        left -= children.length;
        if (left < 0) return undefined;
        for (const { id, kind, path: name } of children) {
          const path = `${above[at]?.path}${name}`;
          if (kind) entries.push({ id, kind, path });
          else level.push({ id, path: `${path}/` });
        }
      }
    }
    return entries;
  }

  /** Makes sure that these files can be read, in one fetch at most. */
  async load(ids: Iterable<string>): Promise<void> {
    const due = [...new Set(ids)].filter((id) => !this.loaded.has(id));
    if (due[0] === undefined) return;
    const allowance = { bytes: 0 };
    this.hasAllFiles ??= (await this.read(due[0], allowance)) !== undefined || allowance.bytes < 0;
    if (this.hasAllFiles) return;
    await this.remote.fetchFiles(due);
    for (const id of due) this.loaded.add(id);
  }

  async read(id: string, allowance: Allowance): Promise<Uint8Array | undefined> {
    return (await this.object(id, allowance))?.bytes;
  }

  /** Those in `range` that changed one of the folders, the newest first. */
  async commitsOf(range: string[], folders: string[]): Promise<string[]> {
    const paths = folders.includes(".") ? [] : folders.map((folder) => `:(literal)${folder}`);
    const list = await this.run(["rev-list", "--full-history", ...range, "--", ...paths]);
    return list.toString().split("\n").slice(0, -1);
  }

  /** Each version that any SKILL.md has had in `range`. */
  async skillFilesIn(range: string[]): Promise<{ path: string; id: string }[]> {
    const commits = (await this.commitsOf(range, [])).map((commit) => `${commit}\n`).join("");
    const flags = ["--stdin", "--no-commit-id", "--root", "--raw", "-r", "-c", "-z", "--no-renames"];
    const changes = await this.run(["diff-tree", ...flags, "--", ":(glob,icase)**/SKILL.md"], commits);
    const versions = [...changes.toString().matchAll(/ ([0-9a-f]{40}) [A-Z]+\0([^\0]+)\0/g)];
    return versions.flatMap(([, id = "", path = ""]) => (/^0+$/.test(id) ? [] : { path, id }));
  }

  close(): void {
    this.reader?.close();
    rmSync(this.remote.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private object(name: string, allowance = { bytes: MOST_BYTES }): Promise<GitObject | undefined> {
    this.options.signal?.throwIfAborted();
    this.reader ??= new ObjectReader(this.remote.folder);
    return this.reader.read(name, allowance);
  }

  private children(tree: string): Promise<Child[]> {
    const read = async () => {
      const object = await this.object(tree);
      if (object?.type !== "tree") throw new SourceError(`${this.source.git} did not send the folder ${tree}.`);
      return childrenOf(object.bytes);
    };
    return this.trees.get(tree) ?? this.remember(tree, read());
  }

  private remember(tree: string, children: Promise<Child[]>): Promise<Child[]> {
    if (this.trees.size > MOST_TREES_KEPT) this.trees.clear();
    this.trees.set(tree, children);
    return children;
  }

  private run(args: string[], input?: string): Promise<Buffer> {
    const failure = `Cannot read the history of ${this.source.git}`;
    return run(this.remote.folder, ["-c", "protocol.allow=never", ...args], {
      failure,
      input,
      signal: this.options.signal,
    });
  }
}

/** A tree is a list of `MODE NAME`, a zero byte, and an id of 20 bytes. */
function childrenOf(tree: Buffer): Child[] {
  const children: Child[] = [];
  for (let at = 0, end = tree.indexOf(0); end >= 0; at = end + 21, end = tree.indexOf(0, at)) {
    const space = tree.indexOf(32, at);
    const [mode, path] = [tree.toString("latin1", at, space), tree.toString("utf8", space + 1, end)];
    const kind = Number(mode) === 40000 ? undefined : (KINDS.get(mode) ?? "file");
    children.push({ path, kind, id: tree.toString("hex", end + 1, end + 21) });
  }
  return children;
}
