// A broker or a catalog as a source of the pipeline.

import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { Delivery } from "#engine";
import type { Broker } from "../../api/sift/broker.js";
import type { AuditedPlan, InstallPlan, PlannedStep } from "../../api/sift/filter.js";
import { hash, MANIFEST } from "../../api/verify.js";
import type { BrokerWrite, Judgement, WantedFile } from "../../engine/generated/types.js";
import { attempt, causeOf, readDocument } from "../files.js";
import type { Pipeline } from "../install/pipeline.js";
import { follow, type ProjectFiles } from "../install/project.js";

/** A broker states no sizes, and all is held in memory until it is written. */
const MOST_BYTES = 256 * 2 ** 20;

/** What a broker sent cannot be taken. */
export class BadContent extends Error {
  constructor(
    readonly reason: "mismatch" | "refused",
    detail: string,
  ) {
    super(detail);
  }
}

export const isWrite = ({ method }: PlannedStep) => method === "file_write" || method === "fetch";

export class BrokerSource {
  readonly delivery: Delivery;
  /** The steps that may be written, in the engine's order. */
  private readonly steps: PlannedStep[];
  /** The same, by where they land. */
  private readonly byPath = new Map<string, { step: PlannedStep; isForeign: boolean }>();
  private bytes = 0;

  constructor(
    private readonly broker: Broker,
    private readonly asked: InstallPlan,
    private readonly project: ProjectFiles,
    private readonly pipeline: Pipeline,
  ) {
    this.steps = asked.steps.filter((step) => isWrite(step) && step.verdict !== "refused");
    const writes = this.steps.map((step) => {
      const write = writeOf(step, project.root, broker);
      if ("Ok" in write.landing) this.byPath.set(write.landing.Ok, { step, isForeign: Boolean(write.foreignOrigin) });
      return write;
    });
    this.delivery = new Delivery(JSON.stringify(writes), JSON.stringify(project.request), pipeline.engine);
  }

  /** Fetches and audits what is still due. Content at another origin than the broker's waits for `mayBeForeign`. */
  async audit(mayBeForeign: boolean, signal?: AbortSignal): Promise<void> {
    const due = this.pipeline.unaudited();
    for (const { file, at } of due) if (at) this.vet(file, () => readDocument(join(this.project.root, at)));
    await this.pipeline.audit(due, async (file) => {
      const own = this.byPath.get(file.source);
      if (!own || (own.isForeign && !mayBeForeign)) return undefined;
      const content = await this.fetch(own.step, signal);
      this.vet(file, () => content);
      return content;
    });
  }

  /** The plan with all that is known so far, and which of its writes are `pending` or `unchanged`. */
  judge() {
    const { verdicts, pending, permissions }: Judgement = JSON.parse(this.delivery.judge(this.pipeline.engine));
    const changes = this.pipeline.plan();
    const writes = this.steps.map((step, at) => ({ ...step, ...verdicts[at] }));
    const judged = new Map(this.steps.map((step, at) => [step, writes[at]]));
    const plan: AuditedPlan = {
      ...this.asked,
      ok: this.asked.ok && verdicts.every(({ verdict }) => verdict !== "refused"),
      steps: this.asked.steps.map((step) => judged.get(step) ?? step),
      permissions,
      findings: changes.findings,
      removals: changes.changes.filter(({ action }) => action === "remove").map(({ path }) => path),
    };
    const having = (isPending: boolean) => writes.filter((_, at) => pending[at] === isPending);
    return { plan, changes, pending: having(true), unchanged: having(false) };
  }

  private vet({ capability, source }: WantedFile, read: () => Uint8Array): void {
    if (basename(source) === MANIFEST) this.delivery.addManifest(capability, read());
  }

  private async fetch(step: PlannedStep, signal?: AbortSignal): Promise<Uint8Array> {
    const content = await this.broker.content(step, { signal });
    const { sha256, size } = hash(content);
    if (sha256 !== step.sha256)
      throw new BadContent(
        "mismatch",
        `The content of ${step.target} has the SHA-256 ${sha256}, and not ${step.sha256}.`,
      );
    this.bytes += size;
    if (this.bytes > MOST_BYTES)
      throw new BadContent("refused", `The files come to more than ${MOST_BYTES / 2 ** 20} MiB.`);
    return content;
  }
}

function writeOf(step: PlannedStep, root: string, broker: Broker): BrokerWrite {
  const { artifact_id: artifact, target = "", sha256 = "", content_url: url, verdict, reason } = step;
  const write = {
    artifact,
    target,
    sha256,
    executable: broker.isExecutable?.(step) === true,
    verdict: { verdict, reason },
  };
  try {
    const [path, origin] = [follow(root, target), url && new URL(url).origin];
    if (attempt(() => lstatSync(join(root, path)).isFile()) === false)
      throw new Error("something that is not a file is there");
    return { ...write, landing: { Ok: path }, foreignOrigin: origin === broker.origin ? undefined : origin };
  } catch (error) {
    return { ...write, landing: { Err: causeOf(error) } };
  }
}
