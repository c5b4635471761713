// What a person is shown of a skill before the lock takes it.

import type { Level, SkillPin, SkillReview } from "../../engine/generated/types.js";
import type { Commit, SkillChange } from "./change.js";
import { skillNames } from "./discovery.js";
import { orFault } from "./error.js";
import { withFolder } from "./folder.js";
import type { Repository } from "./repository.js";
import { type Sources, sourceOf } from "./sources.js";
import { entriesOf, gather, storedContents } from "./stored.js";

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
  await gather(sources, olds, setting.bases);

  const changes = new Map<Move, SkillChange>();
  const review = async (move: Move, siblings: string[], more: Partial<SkillChange>) => {
    const { name, pin, old } = move;
    const to = { id: pin.commit, date: "", subject: "" };
    const reviewed = await reviewOf(sources, move, { ...setting, siblings });
    changes.set(move, {
      name,
      git: pin.git,
      path: pin.path,
      ref: pin.ref,
      from: old?.commit,
      was:
        old && (old.git !== pin.git || old.path !== pin.path || old.ref !== pin.ref)
          ? { git: old.git, path: old.path, ref: old.ref }
          : undefined,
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

function reviewOf(sources: Sources, move: Move, setting: Setting & { siblings: string[] }): Promise<SkillReview> {
  const { name, pin, old, isApproved } = move;
  const { siblings, rules, diff } = setting;
  const contents = storedContents(sources);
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

async function commitsOf(repository: Repository, { pin, old }: Move): Promise<Commit[] | undefined> {
  if (old?.git !== pin.git) return undefined;
  repository.remote.deepen();
  await repository.tip(pin.ref);
  if (!(await repository.commit(old.commit))) await orFault(() => repository.remote.fetchCommits([old.commit]));
  if (!(await repository.commit(old.commit))) return undefined;
  const ids = await repository.commitsOf(["--no-merges", pin.commit, `^${old.commit}`], [pin.path, old.path]);
  return (await Promise.all(ids.map((id) => repository.commit(id)))).flatMap((commit) => commit ?? []);
}
