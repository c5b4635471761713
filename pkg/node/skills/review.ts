// What a person is shown of a skill before the lock takes it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Level, SkillPin, SkillReview, TreeEntry } from "../../engine/generated/types.js";
import type { Commit, SkillChange } from "./change.js";
import { skillNames } from "./discovery.js";
import { disk } from "./disk.js";
import { orFault } from "./error.js";
import { type Contents, limits, withFolder } from "./folder.js";
import { fetchLocked } from "./locked.js";
import type { Repository } from "./repository.js";
import { type Sources, sourceOf } from "./sources.js";

export interface Move {
  name: string;
  pin: SkillPin;
  /** The pin that it replaces. */
  old?: SkillPin;
  /** Whether a lock of the team's already had this content, which then needs no approval. */
  isApproved?: boolean;
}

interface Setting {
  /** The project's folders of skills, and the names of all the skills that it will have. */
  bases: string[];
  names: Set<string>;
  rules: Record<string, Level> | undefined;
  diff: boolean | undefined;
}

/** Each pin gets its `permissions`. The store then has the files of the old pins, as far as they can be had. */
export async function reviewSkills(sources: Sources, moves: Move[], setting: Setting): Promise<SkillChange[]> {
  const olds = moves.flatMap(({ name, old }): [string, SkillPin][] => (old ? [[name, old]] : []));
  for (const [name, old] of olds) await keepInstalled(sources, name, old, setting.bases);
  await fetchLocked(sources, olds);

  const changes = new Map<Move, SkillChange>();
  const review = async (move: Move, siblings: string[], more: Partial<SkillChange>) => {
    const { name, pin } = move;
    const to = { id: pin.commit, date: "", subject: "" };
    const reviewed = await reviewOf(sources, move, { ...setting, siblings });
    changes.set(move, {
      name,
      git: pin.git,
      path: pin.path,
      ref: pin.ref,
      from: move.old?.commit,
      to,
      isImported: move.isApproved,
      ...more,
      ...reviewed,
    });
    pin.permissions = reviewed.uses.map(({ id, scope }) => ({ id, scope }));
  };
  const work = async (repository: Repository, own: { move: Move }[]) => {
    const siblings = new Map<string, string[]>();
    for (const { move } of own) {
      const { commit } = move.pin;
      // What was proven from the cache is not fetched only for this.
      const to = await repository.commit(commit);
      if (to && !siblings.has(commit))
        siblings.set(
          commit,
          (await skillNames(repository, commit)).filter((name) => !setting.names.has(name)),
        );
      const commits = setting.diff ? await commitsOf(repository, move) : undefined;
      await review(move, siblings.get(commit) ?? [], { ...(to && { to }), commits });
    }
  };
  const items = moves.map((move) => ({ move, source: sourceOf(move.pin.git) }));
  await sources.each(items, work, (_, error) => {
    throw error;
  });
  return moves.flatMap((move) => changes.get(move) ?? []);
}

/** The files that the store has, under their hashes. */
export function storedContents({ store }: Sources): { read(sha256: string): Uint8Array | undefined } {
  return {
    read(sha256) {
      const content = store.content(sha256);
      return typeof content === "string" ? readFileSync(content) : content;
    },
  };
}

function reviewOf(sources: Sources, move: Move, setting: Setting & { siblings: string[] }): Promise<SkillReview> {
  const { name, pin, old, isApproved } = move;
  const { siblings, rules, diff } = setting;
  const contents: Contents = storedContents(sources);
  return withFolder(contents, (now) =>
    withFolder(contents, async (before) => {
      await now.set(entriesOf(pin));
      const hasOld = await before.set(old && entriesOf(old));
      if (!hasOld) await before.set([]);
      // What was approved of one repository says nothing of another.
      const approved = old?.git === pin.git ? old.permissions : [];
      const request = { name, approved, isApproved, siblings, rules, patch: Boolean(diff) && (hasOld || !old) };
      return JSON.parse(now.engine.review(JSON.stringify(request), before.engine));
    }),
  );
}

const entriesOf = ({ files, executable = [] }: SkillPin): TreeEntry[] =>
  Object.entries(files).map(([path, id]) => ({ path, id, kind: executable.includes(path) ? "executable" : "file" }));

/** A clone that has its skills committed may never have had them in its cache. */
async function keepInstalled({ root, store }: Sources, name: string, { files }: SkillPin, bases: string[]) {
  for (const [path, sha256] of Object.entries(files)) {
    for (const base of bases) {
      if (store.content(sha256)) break;
      const bytes = await disk.read(join(root, base, name, path), { bytes: limits().bytes });
      if (bytes) store.keepFile(bytes, sha256);
    }
  }
}

async function commitsOf(repository: Repository, { pin, old }: Move): Promise<Commit[] | undefined> {
  if (old?.git !== pin.git) return undefined;
  repository.remote.deepen();
  await repository.tip(pin.ref);
  if (!(await repository.commit(old.commit))) await orFault(() => repository.remote.fetchCommits([old.commit]));
  if (!(await repository.commit(old.commit))) return undefined;
  const ids = await repository.commitsOf(["--no-merges", pin.commit, `^${old.commit}`], [pin.path, old.path]);
  return (await Promise.all(ids.map((id) => repository.commit(id)))).flatMap((commit) => commit ?? []);
}
