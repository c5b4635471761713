// Which locked skills have changed in their sources. A commit that left a skill's folder alone does not count.

import { basename, dirname } from "node:path";
import type { SkillsLockEntry } from "../../engine/generated/types.js";
import { readNamed } from "../files.js";
import { LOCK, openLocked, openProject, requirementsText, rootOf } from "../install/project.js";
import { entriesBeside } from "../install/skills-lock.js";
import { type FetchOptions, Store } from "../store/index.js";
import { orFault, SourceError } from "./error.js";
import { asLocked, type Folder, haveSameFiles } from "./folder.js";
import { withNewest } from "./newest.js";
import { localFolders, proveOnDisk, readSkillsLock } from "./prove.js";
import type { Place } from "./search.js";
import { Sources, sourceOf } from "./sources.js";

export interface SkillFreshness {
  name: string;
  /** One that is `not-checked` has no source in git or on this disk. */
  status: "current" | "changed" | "gone" | "unreachable" | "not-checked";
  /** The commits, as far as they are known. */
  locked?: string;
  newest?: string;
  /** Why it is gone, or was not checked. */
  detail?: string;
}

type Verdict = Omit<SkillFreshness, "name"> | SourceError;

/** For each skill in a capabilities.lock.json or a skills-lock.json. */
export async function checkOutdatedSkills(path: string, options: FetchOptions = {}): Promise<SkillFreshness[]> {
  const verdicts = await (basename(path) === LOCK ? ofOurLock(dirname(path), options) : ofSkillsLock(path, options));
  const described = [...verdicts].map(
    ([name, verdict]): SkillFreshness =>
      verdict instanceof SourceError
        ? { name, status: verdict.isAbsent ? "gone" : "unreachable", detail: verdict.message }
        : { name, ...verdict },
  );
  return described.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** With the skills that only a skills-lock.json beside it has. */
async function ofOurLock(folder: string, options: FetchOptions): Promise<Map<string, Verdict>> {
  const project = openLocked(folder);
  const sources = new Sources(project.root, new Store(), options, requirementsText(project));
  const others = entriesBeside(project.root).filter(({ name }) => !project.skills.has(name));
  const skills = [...project.skills].map(([name, pin]) => ({
    name,
    pin,
    source: { ...sourceOf(pin.git, pin.ref), path: pin.path },
  }));
  const judge = async (
    { name, pin }: (typeof skills)[number],
    folder: Folder,
    { commit, path }: Place,
  ): Promise<Verdict> => {
    const files = await orFault(() => asLocked(folder.files(name)));
    const isSame = !(files instanceof SourceError) && path === pin.path && haveSameFiles(files, pin);
    return { status: isSame ? "current" : "changed", locked: pin.commit, newest: commit };
  };
  return sources.run(
    async () => new Map([...(await withNewest(sources, skills, judge)), ...(await ofEntries(sources, others))]),
  );
}

function ofSkillsLock(path: string, options: FetchOptions): Promise<Map<string, Verdict>> {
  const entries = readSkillsLock(path, readNamed(path));
  const project = openProject(rootOf(dirname(path)), { mayBeNew: true, isForLock: false });
  const sources = new Sources(project.root, new Store(), options, requirementsText(project));
  return sources.run(() => ofEntries(sources, entries));
}

async function ofEntries(sources: Sources, entries: SkillsLockEntry[]): Promise<Map<string, Verdict>> {
  const remote = entries.flatMap(({ source, ...rest }) => (source && !source.isLocal ? { source, ...rest } : []));
  const judge = ({ hash }: SkillsLockEntry, folder: Folder, { commit }: Place): Verdict => ({
    status: folder.compare(hash) ? "current" : "changed",
    newest: commit,
  });
  const verdicts = await withNewest(sources, remote, judge);
  for (const entry of entries.filter(({ name }) => !verdicts.has(name)))
    verdicts.set(entry.name || entry.key, await orFault(() => ofLocalSource(sources, entry)));
  return verdicts;
}

async function ofLocalSource(sources: Sources, entry: SkillsLockEntry): Promise<Verdict> {
  const { name, source, fault } = entry;
  if (!source) return { status: "not-checked", detail: `${fault}.` };
  if (localFolders(sources.root, name, source).length === 0)
    return new SourceError(`${source.git} has no skill ${name}.`, true);
  return { status: (await proveOnDisk(sources, entry, [])) ? "current" : "changed" };
}
