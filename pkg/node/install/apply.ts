// Carries out a plan. All is downloaded and verified beside the project first, and then renamed into place.

import { existsSync, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { inWaves } from "../../api/resolve.js";
import { MANIFEST } from "../../api/verify.js";
import type { WantedFile } from "../../engine/generated/types.js";
import { attempt } from "../files.js";
import { chunksOf, save } from "../store/content.js";
import { fetchResource } from "../store/index.js";
import type { Progress } from "../verify.js";
import { sweep, type Write, WriteError, writeFiles } from "../write/index.js";
import type { Solved } from "./choose.js";
import { type ProjectFiles, recordPath } from "./project.js";
import type { Supply } from "./supply.js";
import type { Survey } from "./survey.js";

/** One name will do, since only one install at a time has its turn in a project. */
const STAGING = ".capsift-staging";

export interface Work {
  project: ProjectFiles;
  supply: Supply;
  solution: Solved;
  plan: Survey;
  /** Such as the lock. */
  documents: Write[];
  /** Surveys again, since downloads and questions take time in which the user may have saved a file. */
  isStillRight(): boolean;
  onProgress?: (progress: Progress) => void;
}

export async function apply(work: Work): Promise<void> {
  const { project, supply, solution, plan, documents } = work;
  const [staging, record] = [join(project.root, STAGING), recordPath(project)];
  const writes = plan.changes.flatMap(({ action, file, path }, at) =>
    action === "write" && file ? { file, from: `${staging}/${at}`, path: `${project.root}/${path}` } : [],
  );
  const resources = solution.resources.filter(({ lazy }) => !lazy);
  const total = [...writes.map(({ file }) => file), ...resources].reduce((sum, { size }) => sum + size, 0);
  const places = [project.places.capabilities, ...project.places.allSkills].map((place) => join(project.root, place));
  const isKept = (folder: string) => places.includes(folder);
  let done = 0;
  const report = (path: string, more = 0) => work.onProgress?.({ path, bytesDone: done + more, bytesTotal: total });
  try {
    clearUp(project, plan, staging, isKept);
    if (plan.journal) mkdirSync(staging);
    const stage = stager(supply, solution);
    await eachAtOnce(writes, async ({ file, from, path }) => {
      supply.options.signal?.throwIfAborted();
      await stage(file, from).catch((error) => {
        throw error instanceof WriteError && error.path === from ? new WriteError(path, error.cause) : error;
      });
      done += file.size;
      report(file.source);
    });
    for (const resource of resources) {
      await fetchResource(resource, { ...supply.options, onBytes: (received) => report(resource.id, received) });
      done += resource.size;
    }
    supply.options.signal?.throwIfAborted();

    const { journal, oldRecord } = plan;
    const isRecorded = oldRecord ? Buffer.from(plan.record).equals(oldRecord) : solution.packages.length === 0;
    const saveRecord = (content: string) => [...keptFromGit(record), { path: record, content, over: oldRecord }];
    if (!journal) return await writeFiles(isRecorded ? documents : [...saveRecord(plan.record), ...documents]);
    if (!work.isStillRight()) throw new Error("A file was changed during the install. Run it again.");
    const gone = plan.changes.filter(
      ({ action, state }) => action === "remove" || (action === "write" && state !== "missing"),
    );
    const last = journal === plan.record ? [] : [{ path: record, content: plan.record, over: journal }];
    await writeFiles([...documents, ...last], {
      first: saveRecord(journal),
      removals: gone.map(({ path }) => join(project.root, path)),
      moves: writes,
      aside: staging,
      isKept,
    });
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** The record is of one clone. In another it would conflict, or speak of files that are not there. */
function keptFromGit(record: string): Write[] {
  const path = join(dirname(record), ".gitignore");
  return existsSync(path) ? [] : [{ path, content: `/.gitignore\n/${basename(record)}\n`, over: null }];
}

/** Removes what an install that was killed has left. */
function clearUp(
  { root, places }: ProjectFiles,
  { hollow }: Survey,
  staging: string,
  isKept: (folder: string) => boolean,
) {
  rmSync(staging, { recursive: true, force: true });
  attempt(() => sweep(join(root, places.capabilities)));
  for (const path of new Set(hollow)) {
    let folder = join(root, path);
    while (!isKept(folder) && attempt(() => rmdirSync(folder) ?? true)) folder = dirname(folder);
  }
}

/** Gives a function that makes a verified copy of a file, from the cache or else through it. */
function stager(supply: Supply, { packages }: Solved) {
  const { cache, options } = supply;
  const chosen = new Map(packages.map((one) => [one.id, one]));
  const downloads = new Map<string, Promise<unknown>>();
  return async (file: WantedFile, path: string) => {
    const owner = chosen.get(file.capability);
    if (!owner) throw new Error(`${file.capability} was not chosen.`);
    if (file.source === MANIFEST) {
      cache.keepManifest(owner.sha256, supply.textOf(owner));
      return save([supply.textOf(owner)], file, path);
    }
    const copy = () => save(chunksOf(cache.pathOf(file.sha256)), file, path, file.executable);
    const download = async () => {
      const sources =
        supply.hasRegistry || !options.offline ? (await supply.registry()).sourcesOf(file, owner.version) : [];
      return cache.fetch(`${file.source} of ${owner.id} ${owner.version}`, file, sources, options);
    };
    try {
      if (!downloads.has(file.sha256) && cache.mayHave(file)) return await copy();
    } catch (error) {
      // Otherwise it was damaged, and is replaced.
      if (error instanceof WriteError) throw error;
    }
    const earlier = downloads.get(file.sha256);
    if (earlier) return earlier.then(copy);
    const own = download();
    // Only its outcome is kept, and not its bytes.
    downloads.set(
      file.sha256,
      own.then(() => {}),
    );
    const [bytes] = await Promise.all([own, downloads.get(file.sha256)]);
    await (bytes ? save([bytes], file, path, file.executable) : copy());
  };
}

/** After a failure it starts nothing more, and waits for what has started, so that the caller can clean up. */
async function eachAtOnce<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const [waves, failures] = [[items], [] as unknown[]];
  await inWaves(
    () => waves.pop() ?? [],
    async (item) => {
      if (failures.length === 0) await work(item).catch((error) => failures.push(error));
    },
  );
  if (failures.length > 0) throw failures[0];
}
