// The skills of a project, or of any folder. Nothing here writes, or uses the network.

import { closeSync, openSync, readSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Listing, maxBundleFiles } from "#engine";
import { mostBytes } from "../api/boundary.js";
import { validate } from "../api/index.js";
import type { Kind, ListedSkill, SkillHost } from "../engine/generated/types.js";
import { newDigest, sha256 } from "./digest.js";
import { realPath, statsOf } from "./disk.js";
import { causeOf, peekDocument, readIfThere, reading } from "./files.js";
import { type Member, memberOf } from "./folders/bundles.js";
import { HostScope } from "./folders/host-scope.js";
import { isWithin, type Scope, walk } from "./folders/walk.js";
import { LOCK } from "./install/project.js";
import { refuseErrors } from "./json.js";

export interface ListOptions {
  /** Only the project's skills of these names. One that it lacks throws. */
  names?: string[];
  /** The skills at these paths, from the project: a skill's folder, its SKILL.md, or a folder with skills in it. */
  paths?: string[];
  /** Is told of each file or folder that was not read, and so may hold more uses. */
  onUnread?: (path: string, cause: string) => void;
}

export interface SkillList {
  skills: ListedSkill[];
}

const SKILL_FILE = "SKILL.md";
const NOTHING = new Uint8Array();
/** Of one skill, so many bytes are held for reading its uses. The rest is only hashed. */
const MOST_BYTES_HELD = 128 * 1024 * 1024;

/** With no `names` or `paths`, every skill that the hosts find in the project at `folder`, and each that its locks miss. */
export function listSkills(folder: string, { names = [], paths = [], onUnread }: ListOptions = {}): SkillList {
  const root = resolve(folder);
  reading(folder, () => realPath(root));
  const shown = (path: string) => (isWithin(path, root) ? relative(root, path) : path).replaceAll(sep, "/");
  const unread = (path: string, cause: string) => onUnread?.(shown(path), cause);
  const listing = new Listing(
    readLock(root, LOCK, "capability-lock"),
    readLock(root, "skills-lock.json", "vercel-lock"),
  );
  const isWhole = names.length > 0 || paths.length === 0;
  const found = foundByHosts(root, isWhole ? unread : () => {});
  const add = (definition: string) => {
    addFiles(listing, definition, unread);
    listing.addSkill(shown(definition), JSON.stringify(found.get(definition) ?? []));
  };
  try {
    for (const path of JSON.parse(listing.manifestPaths()))
      listing.addManifest(readIfThere(join(root, path)) ?? NOTHING);
    if (isWhole) {
      [...found.keys()].forEach(add);
      listing.addMissing();
      if (names.length > 0) listing.retain(JSON.stringify(names));
    }
    for (const given of paths) definitionsAt(resolve(root, given), unread).forEach(add);
    return { skills: JSON.parse(listing.skills()) };
  } finally {
    listing.free();
  }
}

type Unread = (path: string, cause: string) => void;

function readLock(root: string, name: string, kind: Kind): Uint8Array {
  const lock = readIfThere(join(root, name));
  if (lock) refuseErrors(name, lock, validate(lock, { kind, path: name }));
  return lock ?? NOTHING;
}

const WHOLE_SKILL: Scope = {
  defines: (name) => name === SKILL_FILE,
  inside: () => WHOLE_SKILL,
  admits: ({ name }) => name !== ".git",
};

/** For each page of a project that some host takes for a skill, those hosts. */
function foundByHosts(root: string, unread: Unread): Map<string, SkillHost[]> {
  const folders: string[] = JSON.parse(Listing.folders());
  const ofFolder = (name: string) => {
    const folder = join(root, name);
    const pages = statsOf(folder)?.isFolder ? pagesBelow(folder, true, unread) : [];
    const places = pages.map(({ path, isLink }) => [relative(folder, path).replaceAll(sep, "/"), isLink]);
    const hosts: SkillHost[][] = JSON.parse(Listing.hostsFinding(name, JSON.stringify(places)));
    return pages.map(({ path }, at) => [path, hosts[at] ?? []] as const);
  };
  return new Map(folders.flatMap(ofFolder).filter(([, hosts]) => hosts.length > 0));
}

/** The Markdown files, of which any may define a skill. */
function pagesBelow(folder: string, entersPackages: boolean, unread: Unread) {
  const pages = [];
  for (const visit of walk(folder, new HostScope(folder, { ignoreFiles: [], entersPackages }))) {
    const { path, target } = visit;
    if (visit.kind === "file" && visit.isRegular && path.endsWith(".md")) pages.push({ path, isLink: !!target });
    else if (visit.kind === "unreadable" && !visit.bundle) unread(path, causeOf(visit.error));
    else if (visit.kind === "not-entered" && !visit.bundle) unread(path, `it is ${visit.description}`);
  }
  return pages.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function definitionsAt(path: string, unread: Unread): string[] {
  reading(path, () => realPath(path));
  const stats = statsOf(path);
  if (stats?.isRegular && path.endsWith(".md")) return [path];
  const pages = stats?.isFolder ? pagesBelow(path, false, unread) : [];
  const definitions = pages.map((page) => page.path).filter((page) => basename(page) === SKILL_FILE);
  if (definitions.length === 0) throw new Error(`There is no ${SKILL_FILE} in ${path}.`);
  return definitions;
}

function addFiles(listing: Listing, definition: string, unread: Unread): void {
  const [folder, own] = [dirname(definition), basename(definition)];
  const members: Member[] = own === SKILL_FILE ? walk(folder, WHOLE_SKILL).map((visit) => memberOf(visit, folder)) : [];
  // A host reads the definition wherever a link leads.
  const others = members.filter(({ path }) => path !== own);
  if (others.length >= maxBundleFiles()) unread(folder, `only ${maxBundleFiles()} of its files are read`);
  let room = MOST_BYTES_HELD;
  for (const member of [{ path: own, real: definition }, ...others].slice(0, maxBundleFiles())) {
    try {
      if ("cause" in member) throw new Error(member.cause);
      const bytes = peekDocument(member.real);
      const isWhole = bytes.length < mostBytes();
      const isHeld = isWhole && bytes.length <= room;
      if (isHeld) room -= bytes.length;
      else if (isWhole) unread(join(folder, member.path), "the skill is too large");
      listing.addFile(member.path, isWhole ? sha256(bytes) : hashOfLarge(member.real), isHeld ? bytes : NOTHING);
    } catch (error) {
      unread(join(folder, member.path), causeOf(error));
      listing.addFile(member.path, "", NOTHING);
    }
  }
}

function hashOfLarge(path: string): string {
  const [file, digest, chunk] = [openSync(path, "r"), newDigest(), new Uint8Array(1024 * 1024)];
  try {
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk))
      digest.update(chunk.subarray(0, read));
    return digest.digest("hex");
  } finally {
    closeSync(file);
  }
}
