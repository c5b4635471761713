// Baselines on disk. Every path in here is absolute.

import { dirname, join, relative, resolve, sep } from "node:path";
import { Baseline, withBaseline } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import type { FileReport } from "../engine/generated/types.js";
import { CONFIG_NAME, ConfigError, findConfig, loadConfig } from "./config.js";
import { exists } from "./disk.js";
import { causeOf, readDocument } from "./files.js";
import { isWithin } from "./folders/walk.js";
import { writeFile } from "./write/index.js";

export interface Baselined {
  /** How many findings a baseline hid. */
  hidden: number;
  /** How many of its findings, in what was checked, no longer occur. */
  mended: number;
}

type SourceOf = (path: string) => Source | undefined;

/** Takes out of each report what the baseline of its file lists. `checked` has the paths that were asked for. */
export function applyBaselines(
  reports: FileReport[],
  checked: string[],
  baselineOf: (path: string) => string | undefined,
  sourceOf: SourceOf,
): Baselined | undefined {
  const open = new Map<string, Baseline>();
  const baselineFor = (path: string) => {
    const file = baselineOf(path);
    if (file !== undefined && !open.has(file)) open.set(file, load(file, readBaseline(file)));
    return file;
  };
  try {
    const outcome = { hidden: 0, mended: 0 };
    for (const path of checked) baselineFor(`${path}${sep}-`);
    for (const report of reports.filter(({ diagnostics }) => diagnostics.length > 0)) {
      const file = baselineFor(report.path);
      if (file === undefined) continue;
      const source = toBytes(sourceOf(report.path) ?? "");
      const rest = open.get(file)?.hide(from(file, report.path), JSON.stringify(report), source);
      if (!rest) continue;
      outcome.hidden += report.diagnostics.length;
      outcome.hidden -= Object.assign(report, JSON.parse(rest) as FileReport).diagnostics.length;
    }
    for (const [file, baseline] of open) outcome.mended += forget(baseline, file, checked);
    return open.size > 0 ? outcome : undefined;
  } finally {
    for (const baseline of open.values()) baseline.free();
  }
}

/** Makes a baseline list the findings of these reports. What it has about files that were not checked stays. */
export async function saveBaseline(file: string, reports: FileReport[], checked: string[], sourceOf: SourceOf) {
  const over = exists(file) ? readBaseline(file) : undefined;
  const baseline = load(file, over?.length ? over : undefined);
  try {
    forget(baseline, file, checked);
    for (const report of reports) {
      baseline.accept(from(file, report.path), JSON.stringify(report), toBytes(sourceOf(report.path) ?? ""));
    }
    await writeFile({ path: file, content: baseline.text(), over: over ?? null });
  } finally {
    baseline.free();
  }
}

/**
 * Makes the configuration of the working folder name a baseline, unless it names one, and gives the path of that file.
 * A baseline elsewhere on the disk is no part of the project.
 */
export async function nameBaseline(file: string, given: string | undefined): Promise<string | undefined> {
  const config = given === undefined ? findConfig(resolve(".")) : loadConfig(resolve(given), { isNamed: true });
  const path = resolve(given ?? join(config?.folder ?? ".", CONFIG_NAME));
  if (config?.baseline !== undefined || !isWithin(file, dirname(path))) return undefined;
  const over = config ? readDocument(path) : null;
  const old = new TextDecoder("utf-8", { ignoreBOM: true }).decode(over ?? undefined);
  await writeFile({ path, content: withBaseline(old, from(path, file)), over });
  return path;
}

function readBaseline(file: string): Uint8Array {
  try {
    return readDocument(file);
  } catch (error) {
    throw new ConfigError(`Cannot read the baseline ${relative(".", file)}: ${causeOf(error)}`);
  }
}

function load(file: string, source: Uint8Array | undefined): Baseline {
  try {
    return new Baseline(source);
  } catch (error) {
    throw new ConfigError(`Cannot use ${relative(".", file)} as a baseline. ${(error as Error).message}.`);
  }
}

function forget(baseline: Baseline, file: string, checked: string[]): number {
  const folders = checked.map((path) => (isWithin(dirname(file), path) ? "" : from(file, path)));
  return folders.reduce((count, folder) => count + baseline.forget(folder), 0);
}

function from(file: string, path: string): string {
  return relative(dirname(file), path).replaceAll(sep, "/");
}
