// Carries out a plan. Each file is written and verified beside the project first, and then renamed into place.

import { existsSync, lstatSync, mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Installation } from "#engine";
import type { Plan, WantedFile } from "../../engine/generated/types.js";
import { eachAtOnce } from "../at-once.js";
import { attempt, causeOf, readIfThere } from "../files.js";
import { type Content, chunksOf, inspect, save } from "../store/content.js";
import { sweep, type Write, WriteError, writeFiles } from "../write/index.js";
import type { ProjectFiles } from "./project.js";
import { type Survey, survey } from "./survey.js";

/** One name will do, since only one install at a time runs in a project. */
const STAGING = ".capsift-staging";
/** A power cut leaves a file of one block whole, empty or zeroed, and the next install mends the last two. */
const BLOCK_BYTES = 4096;

/** The record that an install keeps, as it is on disk. */
export interface RecordFile {
  path: string;
  bytes: Uint8Array | null;
}

interface Work {
  project: ProjectFiles;
  engine: Installation;
  plan: Plan;
  /** By hash. */
  contents: Map<string, Content>;
  /** Such as the lock. */
  documents: Write[];
  record: RecordFile | undefined;
  surveyed: Survey;
  signal: AbortSignal | undefined;
}

export async function apply(work: Work): Promise<string | undefined> {
  const { project, engine, plan, contents } = work;
  const { root, places } = project;
  const staging = join(root, STAGING);
  const bases = [...new Set([places.capabilities, ...places.allSkills])].filter(Boolean);
  const isKept = (folder: string) => !bases.some((base) => folder.startsWith(join(root, base, sep)));
  const moves = plan.changes.flatMap(({ action, file, path, state }, at) =>
    action === "write" && file
      ? { file, from: `${staging}/${at}`, path: `${root}/${path}`, replaces: state !== "missing" }
      : [],
  );
  try {
    clearUp(project, work.surveyed, staging, isKept);
    const above = new Set(plan.attributes ? bases.map((base) => base.replace(/\/?[^/]*$/, "")) : []);
    const attributes = [...above].flatMap((folder) => attributesIn(root, folder, engine));
    const documents = [...attributes.filter(({ content }) => content !== ""), ...work.documents];
    const { record } = work;
    const recorded = (content: string | undefined, over: Write["over"] = null): Write[] =>
      record && content !== undefined && (content || over) ? [{ path: record.path, content, over }] : [];
    const first = recorded(plan.journal ?? plan.record, record?.bytes).flatMap((write) => [
      ...keptFromGit(write),
      write,
    ]);
    if (plan.journal === undefined) return void (await writeFiles([...first, ...documents]));

    const changed = changedSince(work);
    if (changed) return changed;
    mkdirSync(staging);
    await eachAtOnce(moves, async ({ file, from, path }) => {
      work.signal?.throwIfAborted();
      await stage(contents.get(file.sha256) ?? "", file, from, path);
    });
    work.signal?.throwIfAborted();
    const gone = plan.changes.filter(({ action }) => action === "remove");
    const emptied = attributes.filter(({ content }) => content === "");
    const removals = [...gone.map(({ path }) => `${root}/${path}`), ...emptied.map(({ path }) => path)];
    const isAsSeen = (path: string) => {
      const seen = work.surveyed.hashes.get(path.slice(root.length + 1));
      return !seen || seen === inspect(path).sha256;
    };
    const last = recorded(plan.record, plan.journal);
    return void (await writeFiles([...documents, ...last], {
      first,
      removals,
      moves,
      isAsSeen,
      aside: staging,
      isKept,
    }));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** Errors name `path`, which is where the user expects the file. */
async function stage(content: Content, file: WantedFile, staged: string, path: string): Promise<void> {
  try {
    const size = typeof content === "string" ? statSync(content).size : content.length;
    if (typeof content === "string") await save(chunksOf(content), { ...file, size }, staged, file.executable);
    else writeFileSync(staged, content, { flag: "wx", mode: file.executable ? 0o777 : 0o666 });
    if (size <= BLOCK_BYTES) return;
    // Loaded late, since every other command would wait for it too.
    const { open } = await import("node:fs/promises");
    const handle = await open(staged, "r+");
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (error instanceof WriteError || typeof content !== "string")
      throw new WriteError(path, error instanceof WriteError ? error.cause : error);
    throw new Error(`Cannot copy ${content}: ${causeOf(error)}`);
  }
}

/** Downloads and questions take time, in which the user may have saved a file. */
function changedSince({ project, engine, plan, surveyed: { hashes } }: Work): string | undefined {
  const now = survey(project.root, engine);
  const paths = [...plan.changes.map(({ path }) => path), ...(typeof now === "string" ? [] : now.hashes.keys())];
  return paths.find((path) => typeof now === "string" || now.hashes.get(path) !== hashes.get(path));
}

function attributesIn(root: string, folder: string, engine: Installation): Write[] {
  const path = join(root, folder, ".gitattributes");
  // A link could lead out of the project, and git would not follow it.
  if (attempt(() => lstatSync(path).isFile()) === false) return [];
  const over = readIfThere(path);
  const content = engine.attributes(folder, over ?? new Uint8Array());
  return content === undefined ? [] : [{ path, content, over }];
}

/** The record of the lock's files is of one clone. In another it would conflict, or speak of files that are not there. */
function keptFromGit(record: Write): Write[] {
  const path = join(dirname(record.path), ".gitignore");
  return existsSync(path) || !record.path.endsWith(".json")
    ? []
    : [{ path, content: `/.gitignore\n/${basename(record.path)}\n`, over: null }];
}

/** Removes what an install that was killed has left. */
function clearUp(
  { root, places }: ProjectFiles,
  { hollow, scratch }: Survey,
  staging: string,
  isKept: (folder: string) => boolean,
) {
  rmSync(staging, { recursive: true, force: true });
  for (const folder of [places.capabilities, ...places.skills.map(dirname), dirname(places.capabilities), ...scratch])
    attempt(() => sweep(join(root, folder)));
  for (const path of new Set(hollow)) {
    let folder = join(root, path);
    while (!isKept(folder) && attempt(() => rmdirSync(folder) ?? true)) folder = dirname(folder);
  }
}
