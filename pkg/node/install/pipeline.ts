// The steps of every install. A source only says what it has and fetches it, and the engine makes the plan.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { Installation } from "#engine";
import type { Concern, LockOrigin, Plan, Purpose, Unaudited, WantedFile } from "../../engine/generated/types.js";
import { eachAtOnce } from "../at-once.js";
import { findConfig } from "../config.js";
import { attempt, readIfThere, reading } from "../files.js";
import type { Content } from "../store/content.js";
import { type Write, WriteError, withLock } from "../write/index.js";
import { apply, type RecordFile } from "./apply.js";
import { partsOf } from "./parts.js";
import { type ProjectFiles, recordPaths } from "./project.js";
import { type Survey, survey } from "./survey.js";

/** Gives a file that it has held to its hash, or nothing if it may not be fetched yet. */
export type Fetch = (file: WantedFile) => Promise<Content | undefined>;

export class Pipeline {
  /** A source adds its packages to this. */
  readonly engine: Installation;
  private readonly record: RecordFile | undefined;
  private readonly contents = new Map<string, Content>();
  private readonly signal: AbortSignal | undefined;
  private surveyed: Survey = { hashes: new Map(), hollow: [], scratch: [] };

  constructor(
    private readonly project: ProjectFiles,
    purpose: Purpose,
    { force = false, signal, lock }: { force?: boolean; signal?: AbortSignal; lock?: LockOrigin } = {},
  ) {
    this.signal = signal;
    const records = recordPaths(project).map((path) => ({ path, bytes: readRecord(path) }));
    this.record = records[purpose === "sift" ? 1 : 0];
    const [installed, sifted] = records.map(({ bytes }) => bytes);
    const settings = JSON.stringify({
      places: project.places,
      rules: findConfig(project.root)?.rules,
      purpose,
      lock,
      force,
    });
    this.engine = new Installation(settings, installed ?? new Uint8Array(), sifted ?? new Uint8Array());
  }

  /** Tells the engine what the project has. Gives the reason, if nothing can be installed there. */
  survey(): string | undefined {
    const result = survey(this.project.root, this.engine);
    if (typeof result === "string") return result;
    this.surveyed = result;
    this.engine.finishSurvey();
    return undefined;
  }

  unaudited(): Unaudited[] {
    return JSON.parse(this.engine.unaudited());
  }

  /** Fetches each file that the project lacks, and shows the audit all that it must see. */
  async audit(files: Unaudited[], fetch?: Fetch): Promise<void> {
    await eachAtOnce(files, async ({ file, written, at }) => {
      this.signal?.throwIfAborted();
      const content = at === undefined ? await fetch?.(file) : join(this.project.root, at);
      if (content === undefined) return;
      const show = (part: Uint8Array) => this.engine.audit(file.capability, file.source, file.sha256, part);
      reading(file.source, () => partsOf(content, show));
      if (written) this.contents.set(file.sha256, content);
    });
  }

  plan(): Plan {
    return JSON.parse(this.engine.plan());
  }

  /** All or nothing. Gives the path of a file that was changed since the plan was made, and then it was nothing. */
  apply(plan: Plan, documents: Write[] = []): Promise<string | undefined> {
    if (plan.stop || plan.unaudited) throw new Error("This plan has not passed the audit.");
    const { project, engine, record, contents, surveyed, signal } = this;
    return apply({ project, engine, record, contents, surveyed, signal, plan, documents });
  }

  /** Runs `work`, and then frees the engine's memory. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.engine.free();
    }
  }
}

/** A clone could bring a link, and the next record would be written wherever that leads. */
function readRecord(path: string): Uint8Array | null {
  if (attempt(() => lstatSync(path).isSymbolicLink())) throw new Error(`${path} is a link. Delete it.`);
  return readIfThere(path);
}

/** No other capsift writes in the project meanwhile. A dry run waits for none. */
export async function alone<T>(
  root: string,
  { dryRun, signal }: { dryRun?: boolean; signal?: AbortSignal },
  install: () => Promise<T>,
): Promise<T> {
  try {
    return await (dryRun ? install() : withLock(root, install, signal));
  } catch (error) {
    if (error instanceof WriteError) error.message += ". Nothing was installed.";
    throw error;
  }
}

/** A finding on one line, which starts with its place as editors know it. */
export function describeFinding(path: string, { range, message, code }: Concern): string {
  const place = range ? `:${range.start.line + 1}:${range.start.character + 1}` : "";
  return `${path}${place}: ${message} [${code}]`;
}
