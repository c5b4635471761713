import type { SkillReview, WantedSkill } from "../../engine/generated/types.js";

export interface Commit {
  id: string;
  /** As in 2026-03-14. */
  date: string;
  subject: string;
}

/** A skill that the lock gains, loses, or has at another commit. One that it loses has no review. */
export interface SkillChange extends Partial<SkillReview> {
  name: string;
  git: string;
  path: string;
  ref?: string;
  /** The commit that was locked. */
  from?: string;
  /** Where it came from, if that was another repository, folder or ref. */
  was?: WantedSkill;
  to?: Commit;
  /** Whether it is the very version that a skills-lock.json had. */
  isImported?: boolean;
  /** With `diff`, those since `from` that changed its folder, the newest first. Absent if `from` is gone. */
  commits?: Commit[];
}

export const shortCommit = (commit: string) => commit.slice(0, 7);
