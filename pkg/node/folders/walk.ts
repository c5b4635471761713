// The one walk of a folder. It knows links and bundles; what else to pass by is up to a `Scope`.

import { join, sep } from "node:path";
import { hostDepth } from "#engine";
import { type Entry, linkTarget, list, realPath, statsOf } from "../disk.js";
import { attempt } from "../files.js";

/** A folder as a host loads it: a skill or a capability. */
export interface Bundle {
  path: string;
  /** The same, with no link on the way. */
  real: string;
}

export interface Folder {
  path: string;
  names: Set<string>;
  /** The outermost one that this is, or lies in. */
  bundle: Bundle | undefined;
}

/** What holds in one folder of a walk. */
export interface Scope {
  /** Whether a file of this name makes its folder a bundle. */
  defines(name: string): boolean;
  /** Whether a project that is itself a bundle can have skills linked into it. */
  followsHostLinks?: boolean;
  /** Whether a link is followed as a host follows it: to any folder, and to one that was entered before. The scope must set a limit. */
  followsEveryLink?: boolean;
  inside(folder: Folder): this;
  /** False to pass it by without a word, or else what it is that keeps it from being entered. */
  admits(entry: Entry, folder: Folder): boolean | string;
}

interface Place<S> {
  path: string;
  bundle: Bundle | undefined;
  scope: S;
  /** Of a link, where it says that it leads. */
  target?: string;
}

export type Visit<S> = Place<S> &
  (
    | { kind: "file"; real: string; isRegular: boolean }
    | { kind: "not-entered"; description: string }
    | { kind: "unreadable"; error: unknown; isFolder: boolean }
  );

/** A host may find a skill by one way to it and not by another. Links among links make more ways than could be walked. */
const MOST_WAYS = 4;

export const LEAVES_ITS_FOLDER = "a link that leads out of the folder";
const LINK_IN_A_LOOP = "a link to a folder that it lies in";
export const LINK_TO_A_FOLDER = "a link to a folder";

/**
 * All under `root`. A link to a folder is followed only to a bundle or on a host's way to one, and no
 * folder is entered twice. Nothing in a bundle is read through a link that leaves it, but for its definition.
 * `listings` gets all that is in each folder of a bundle.
 */
export function walk<S extends Scope>(root: string, scope: S, listings?: Map<string, Entry[]>): Visit<S>[] {
  const visits: Visit<S>[] = [];
  const entered = new Map<string, number>();
  // These wait until the end, so that what lies in the walk anyway is known by its real name.
  const links: (() => void)[] = [];
  enter(root, attempt(() => realPath(root)) ?? root, undefined, scope, []);
  for (const follow of links) follow();
  return visits;

  /** `way` has the real folder of each link that led here. */
  function enter(path: string, real: string, outer: Bundle | undefined, outerScope: S, way: string[]): void {
    const times = entered.get(real) ?? 0;
    if (times >= (outerScope.followsEveryLink ? MOST_WAYS : 1)) return;
    let entries: Entry[];
    try {
      entries = list(path);
    } catch (error) {
      visits.push({ kind: "unreadable", path, bundle: outer, scope: outerScope, error, isFolder: true });
      return;
    }
    const isBundle = entries.some(({ name, isFolder }) => !isFolder && outerScope.defines(name));
    const bundle = outer ?? (isBundle ? { path, real } : undefined);
    // A link can lead to the whole disk.
    const isOnlyOnTheWay = way.length > 0 && !bundle && !outerScope.followsEveryLink;
    if (isOnlyOnTheWay && !leadsToSkills(path)) {
      const description = "a link to a folder that is no skill";
      visits.push({ kind: "not-entered", path, bundle, scope: outerScope, description });
      return;
    }
    entered.set(real, times + 1);
    if (bundle) listings?.set(path, entries);
    const folder = { path, names: new Set(entries.map(({ name }) => name)), bundle };
    const scope = outerScope.inside(folder);
    for (const entry of entries) {
      if (isOnlyOnTheWay && !(entry.isFolder && hostDepth(entry.path) + hostDepth(path) >= 2)) continue;
      const verdict = scope.admits(entry, folder);
      if (verdict === false) continue;
      const place = { path: entry.path, bundle, scope };
      if (verdict !== true) visits.push({ kind: "not-entered", ...place, description: verdict });
      else if (entry.isLink)
        visitLink(entry, { ...place, target: attempt(() => linkTarget(entry.path)) }, [...way, real]);
      else if (entry.isFolder) enter(entry.path, inside(real, entry.name), bundle, scope, way);
      else visits.push({ kind: "file", ...place, real: inside(real, entry.name), isRegular: entry.isRegular });
    }
  }

  function visitLink({ name, isFolder }: Entry, place: Place<S>, way: string[]): void {
    const { path, bundle, scope } = place;
    let real: string;
    try {
      real = realPath(path);
    } catch (error) {
      visits.push({ kind: "unreadable", ...place, error, isFolder: false });
      return;
    }
    if (isFolder) {
      links.push(() => {
        if (scope.followsEveryLink && way.some((folder) => isWithin(folder, real)))
          return void visits.push({ kind: "not-entered", ...place, description: LINK_IN_A_LOOP });
        if (!bundle || (scope.followsHostLinks && hostDepth(path) > 0)) return enter(path, real, undefined, scope, way);
        const description = isWithin(real, bundle.real) ? LINK_TO_A_FOLDER : LEAVES_ITS_FOLDER;
        visits.push({ kind: "not-entered", ...place, description });
      });
    } else if (bundle && !isWithin(real, bundle.real) && !scope.defines(name)) {
      visits.push({ kind: "not-entered", ...place, description: LEAVES_ITS_FOLDER });
    } else {
      visits.push({ kind: "file", ...place, real, isRegular: statsOf(real)?.isRegular === true });
    }
  }
}

function leadsToSkills(folder: string): boolean {
  return [1, 2].includes(hostDepth(folder));
}

/** `join` would tidy the whole path again for each file. */
function inside(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** Whether `path` is `folder`, or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return (path + sep).startsWith(join(folder, sep));
}
