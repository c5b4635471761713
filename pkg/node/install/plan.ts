// What an install is asked for, and what it tells of itself.

import type { Package } from "../../api/resolve.js";
import type {
  Change,
  Concern,
  Grant,
  Resource,
  SkillHost,
  SourcedDiagnostic,
  VersionChange,
} from "../../engine/generated/types.js";
import type { SkillChange } from "../skills/change.js";
import type { Progress } from "../verify.js";

export interface InstallProjectOptions {
  /** Fails unless the lock satisfies capabilities.json as it is, and no installed file was edited. It never writes the lock. */
  frozen?: boolean;
  /** Uses no network. */
  offline?: boolean;
  /** The ids and the names of skills that may leave their locked versions, or true for all. */
  upgrade?: boolean | string[];
  /** Each is `ID` or `ID@RANGE`, to put in capabilities.json. With `skills`, it is one source in git. */
  add?: string[];
  /** The skills to add from that source, or true for all. */
  skills?: string[] | true;
  /** A branch, a tag, a commit or a range of that source. */
  ref?: string;
  /** The hosts that get the skills. They are saved as `skillsFor`. */
  hosts?: SkillHost[];
  /** Gives each of `skillChanges` its patch and its commits, and stops after the plan. */
  diff?: boolean;
  /** The ids and the names of skills to take out of capabilities.json. */
  remove?: string[];
  /** A folder or a URL, in the place of the file's. With `add` it is saved there. */
  registry?: string;
  /**
   * Asked once, if there are permissions, `findings` or `unread` programs that the lock does not have. Without it, there
   * is no approval. A function is also asked about a new skill that has none.
   */
  approve?: boolean | ((permissions: Grant[], plan: ProjectPlan) => boolean | Promise<boolean>);
  /** Replaces and removes the files that the user has changed or added. */
  force?: boolean;
  /** Stops after the plan. */
  dryRun?: boolean;
  /** Gets the plan before anything is approved or written. */
  onPlan?: (plan: ProjectPlan) => void;
  onProgress?: (progress: Progress) => void;
  /** Is told of a repository again and again while git fetches from it. */
  onFetch?: (git: string) => void;
  /** How long a request may go without progress. The default is 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ProjectPlan {
  /** What the project asks for, after `add` and `remove`. */
  dependencies: Record<string, string>;
  packages: Package[];
  /** The names of all the skills from git. */
  skills: string[];
  /** Those of the capabilities, and what each of `skillChanges` uses. */
  permissions: Grant[];
  resources: Resource[];
  /** How the lock changes. */
  versions: VersionChange[];
  skillChanges: SkillChange[];
  /** Each file that is not as the lock has it, and what is done about that. */
  changes: Change[];
  /** The safety errors and warnings in the files. */
  findings: Concern[];
  /** The entries of a skills-lock.json whose content was not found. */
  unproven: Unproven[];
  notes: string[];
  lockChanged: boolean;
  diagnostics: SourcedDiagnostic[];
}

export interface Unproven {
  name: string;
  /** Why, and then a line with what to do. */
  detail: string;
  /** Whether an import takes its newest version instead. */
  isReplaced?: boolean;
}

export interface InstallProjectResult extends ProjectPlan {
  /** If it is false, nothing was changed. Only with `unproven` was all the rest installed. */
  ok: boolean;
  reason?: "unsatisfiable" | "budget" | "integrity" | "frozen" | "refused" | "conflict" | "not-approved" | "unproven";
  /** The same in words, with what to do. */
  explanation?: string;
}

export type Stop = Required<Pick<InstallProjectResult, "reason" | "explanation">>;

export const emptyPlan = (): ProjectPlan => ({
  dependencies: {},
  packages: [],
  skills: [],
  permissions: [],
  resources: [],
  versions: [],
  skillChanges: [],
  changes: [],
  findings: [],
  unproven: [],
  notes: [],
  lockChanged: false,
  diagnostics: [],
});

export const isNew = ({ isNew }: { isNew: boolean }) => isNew;

type Gains = Pick<ProjectPlan, "permissions" | "findings"> & Partial<ProjectPlan>;

/** What the lock would gain that needs approval, as in "permissions and warnings". It is empty if nothing does. */
export function toApprove({ permissions, findings, unproven = [], skillChanges = [] }: Gains): string {
  const kinds = [
    skillChanges.some(({ git, was }) => was && was.git !== git) && "sources",
    (unproven.some(({ isReplaced }) => isReplaced) ||
      skillChanges.some(({ from, isImported }) => from && isImported)) &&
      "versions",
    permissions.some(isNew) && "permissions",
    skillChanges.some(({ unread, isImported }) => unread?.length && !isImported) && "unread programs",
    findings.some(isNew) && "warnings",
  ];
  return kinds
    .filter(Boolean)
    .join(", ")
    .replace(/, (?=[^,]+$)/, " and ");
}

export const notApproved = (plan: Gains) => `The new ${toApprove(plan)} were not approved. --yes approves them.`;

export const question = (plan: Gains) => (toApprove(plan) ? `Approve the new ${toApprove(plan)}?` : "Install?");
