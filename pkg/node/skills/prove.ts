// Finds the files that the hashes of a skills-lock.json name.

import { join, posix, resolve } from "node:path";
import { declaredName, isCopyOf, skillsLockEntries } from "#engine";
import { validate } from "../../api/index.js";
import type { GitSource, HashMatch, SkillPin, SkillsLockEntry, TreeEntry } from "../../engine/generated/types.js";
import { sha256 } from "../digest.js";
import { attempt, readDocument } from "../files.js";
import { refuseErrors } from "../json.js";
import { inspect } from "../store/content.js";
import type { Store } from "../store/index.js";
import { foldersLike, MOST_ENTRIES } from "./discovery.js";
import { disk, entriesOnDisk } from "./disk.js";
import { orFault, SourceError } from "./error.js";
import { type Folder, limits, withFolder } from "./folder.js";
import type { Repository } from "./repository.js";
import { type Place, type Sought, search } from "./search.js";
import type { Sources } from "./sources.js";

/** A pin has no commit if it was made from a plain folder. */
export interface Proof {
  pin: SkillPin;
  match: HashMatch;
}

/** A fault in one entry is that entry's alone, and a byte order mark troubles only the `skills` CLI. */
export function readSkillsLock(path: string, lock: Uint8Array): SkillsLockEntry[] {
  const report = validate(lock, { path, kind: "vercel-lock" });
  refuseErrors(
    path,
    lock,
    report,
    (code) => !/^vercel-lock\/(unsafe-path|local-source|incomplete-entry)$|\/bom$/.test(code),
  );
  return JSON.parse(skillsLockEntries(lock));
}

/** From a copy in one of the project's folders of skills, or from a source on this disk as it is now. */
export async function proveOnDisk(
  sources: Sources,
  entry: SkillsLockEntry,
  bases: string[],
): Promise<Proof | undefined> {
  const { root, store } = sources;
  const { name, hash, source } = entry;
  const among = (folders: string[], isACopy: boolean) =>
    withFolder(disk, async (folder) => {
      for (const path of folders) {
        const match = (await folder.set(entriesOnDisk(path, limits().files), isACopy)) && folder.compare(hash);
        const files = match && (await orFault(() => folder.keep(store, name, true)));
        if (files instanceof SourceError && !isACopy) throw files;
        if (files && !(files instanceof SourceError))
          return { match, pin: { git: source?.git ?? "", path: "", commit: "", permissions: [], ...files } };
      }
      return undefined;
    });
  const copies = bases.map((base) => join(root, base, name));
  return (await among(copies, true)) ?? (source?.isLocal ? among(localFolders(root, name, source), false) : undefined);
}

/** Those in a source on this disk that may be the skill. */
export function localFolders(root: string, name: string, source: GitSource): string[] {
  const top = resolve(root, source.address);
  const files = (entriesOnDisk(top, MOST_ENTRIES) ?? []).filter(({ path }) => /(^|\/)skill\.md$/i.test(path));
  const declaring = files.filter(({ id }) => attempt(() => declaredName(readDocument(id))) === name);
  return [...new Set([...foldersLike(name, files), ...declaring.map(({ path }) => posix.dirname(path))])].map((path) =>
    join(top, path),
  );
}

/**
 * From the cache, or else from the history of each source. One that is not in it is an error with `isAbsent`, which with
 * `isFinal` is not looked for again.
 */
export async function proveInGit(
  sources: Sources,
  entries: SkillsLockEntry[],
  isFinal = false,
): Promise<Map<string, Proof | SourceError>> {
  const { root, store } = sources;
  const results = new Map<string, Proof | SourceError>();
  const due: (Sought & { source: GitSource; key: string })[] = [];
  for (const { name, hash, source: written, fault } of entries) {
    const source = written ? await orFault(() => sources.locate(written, root)) : new SourceError(`${fault}.`);
    if (source instanceof SourceError) {
      results.set(name, source);
      continue;
    }
    const { git, ref, path } = source;
    const key = `proofs/${sha256(JSON.stringify([source.isLocal ? resolve(root, git) : git, git, ref, hash]))}`;
    const known = store.read(key);
    if (known?.length === 0 && isFinal) continue;
    const proof: Proof | undefined = known?.length ? JSON.parse(new TextDecoder().decode(known)) : undefined;
    // No link is hashed, so an earlier version may have the same hash and not the link that is refused.
    const accept = async (folder: Folder, place: Place) => {
      const match = folder.compare(hash);
      if (!match) return false;
      const files = await orFault(() => folder.keep(store, name, true));
      const proof =
        files instanceof SourceError ? files : { match, pin: { git, ref, ...place, permissions: [], ...files } };
      results.set(name, proof);
      if (proof instanceof SourceError) return false;
      store.keep(key, Buffer.from(JSON.stringify(proof)));
      return true;
    };
    if (proof && Object.values(proof.pin.files).every((file) => store.content(file))) results.set(name, proof);
    else due.push({ name, source, key, ref, path, accept });
  }
  const work = async (repository: Repository, own: typeof due) => {
    for (const [{ name, source, key }, tried] of await search(repository, own)) {
      if (!results.has(name)) results.set(name, new SourceError(whyUnfound(source.git, tried), true));
      if (isFinal) store.keep(key, new Uint8Array());
    }
  };
  await sources.each(due, work, ({ name }, error) => results.has(name) || results.set(name, error));
  return results;
}

/** The `computedHash` of the first copy of a skill that has a file which its pin does not. */
export function hashOfOtherCopy(
  root: string,
  name: string,
  pin: SkillPin,
  bases: string[],
): Promise<string | undefined> {
  return withFolder(disk, async (folder) => {
    for (const base of bases) {
      const isThere = await folder.set(entriesOnDisk(join(root, base, name), limits().files), true);
      const files = isThere ? attempt(() => folder.files(name)) : undefined;
      if (files?.some(({ path, sha256 }) => pin.files[path] !== sha256)) return folder.engine.hash();
    }
    return undefined;
  });
}

const keyOfFiles = (hash: string) => `hashed/${sha256(hash)}`;

/** The `skills` CLI hashes files that it leaves out of its copy, so only with this can such a copy be verified offline. */
export function rememberFiles(store: Store, hash: string, { files }: SkillPin): void {
  if (!store.read(keyOfFiles(hash))) store.keep(keyOfFiles(hash), Buffer.from(JSON.stringify(files)));
}

/** Whether a folder is a true copy of the files that an install has found for `hash`. */
export function isKnownCopy(store: Store, hash: string, folder: string): boolean {
  const source = store.read(keyOfFiles(hash));
  const entries = source && entriesOnDisk(folder, limits().files);
  if (!entries) return false;
  const hashOf = ({ id, kind }: TreeEntry) => (kind !== "link" && attempt(() => inspect(id).sha256)) || "";
  const copy = Object.fromEntries(entries.map((entry) => [entry.path, hashOf(entry)]));
  return isCopyOf(JSON.stringify(copy), new TextDecoder().decode(source));
}

function whyUnfound(git: string, tried: number): string {
  const where = git === "." ? "this repository" : git;
  if (tried === 0) return `No skill of this name is in the history of ${where}.`;
  if (tried === 1) return `The only version of it in ${where} has another hash.`;
  return `None of ${tried < limits().versions ? "its" : "its newest"} ${tried} versions in ${where} has this hash.`;
}
