import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROUNDS = 15;
const ROUND_MS = 40;
const WARM_UP_MS = 400;

/** The median time of one call of each, in milliseconds. They take turns, so noise falls on all alike. */
export function race(...contenders: (() => unknown)[]): number[] {
  for (const contender of contenders) timePerCall(contender, WARM_UP_MS);
  return medians(() => contenders.map((contender) => timePerCall(contender, ROUND_MS)), ROUNDS);
}

/** The median of each number that `round` returns. */
export function medians(round: () => number[], rounds: number): number[] {
  const results = Array.from({ length: rounds }, round);
  const median = (column: number) => results.map((row) => row[column] ?? 0).sort((a, b) => a - b)[rounds >> 1] ?? 0;
  return results[0]?.map((_, column) => median(column)) ?? [];
}

function timePerCall(contender: () => unknown, duration: number): number {
  const start = performance.now();
  let calls = 0;
  let elapsed: number;
  do {
    contender();
    calls += 1;
    elapsed = performance.now() - start;
  } while (elapsed < duration);
  return elapsed / calls;
}

/** Runs a program to its end, and returns what it printed. */
export function run(program: string, args: string[], statuses = [0], env = process.env): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!statuses.includes(status ?? -1)) throw error ?? new Error(`${program} failed: ${stderr}`);
  return stdout;
}

/**
 * Times capsift and others inside new processes, from before the first import to the first verdict.
 * Each of `others` is a program that sets `valid` from `text`.
 */
export function timeToFirstVerdict(...others: string[]): number[] {
  const time = (code: string) => {
    const script = `import { readFileSync } from "node:fs";
      const text = readFileSync("examples/prose-tools/capability.json", "utf8");
      const start = performance.now();
      ${code}
      console.log(valid ? performance.now() - start : NaN);`;
    return Number(run(process.execPath, ["--input-type=module", "--eval", script]));
  };
  const programs = ['const { valid } = (await import("capsift")).validate(text);', ...others];
  return medians(() => programs.map(time), 21);
}

export interface Row {
  name: string;
  ours: number;
  peer: number;
  /** The least that the peer's time over ours should be. */
  target?: number;
}

export function printTable(title: string, peer: string, rows: Row[]): void {
  const time = (ms: number) => (ms < 1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(2)} ms`);
  console.log(`\n| ${title} | capsift | ${peer} | Times as fast | Target |\n|---|---|---|---|---|`);
  for (const { name, ours, peer, target } of rows) {
    const verdict = target === undefined ? "" : `${target}${peer / ours >= target ? "" : ", MISSED"}`;
    console.log(`| ${name} | ${time(ours)} | ${time(peer)} | ${(peer / ours).toFixed(2)} | ${verdict} |`);
  }
}

/** Gives `use` an empty folder, which is removed when the benchmark ends. */
export function inTemporaryFolder<T>(use: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "capsift-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return use(folder);
}

/** The milliseconds that one call takes. */
export function timeOnce(action: () => unknown): number {
  const start = performance.now();
  action();
  return performance.now() - start;
}
