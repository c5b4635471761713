// Resolving, from the call to the result, beside the least that sending the whole registry would cost.

import assert from "node:assert/strict";
import { resolve } from "capsift";
import { capability } from "./documents.js";
import { medians, printTable, type Row, run, timeOnce } from "./measure.js";

const VERSIONS = 20;
const { id: _, dependencies: __, ...body } = capability();

/** Half of the ids form a tree with cross links. With a pin, only the oldest of each fits it. */
export function problem(ids: number, pinnedBy?: "request" | "dependency") {
  const needed = ids / 2;
  const registry = Array.from({ length: ids * VERSIONS }, (_, index) => {
    const [own, minor] = [Math.floor(index / VERSIONS), index % VERSIONS];
    const others = [2 * own + 1, 2 * own + 2, own + 37]
      .filter((other) => other < needed)
      .map((other) => [`acme/p${other}`, "^1.0.0"]);
    const range = own === 0 && pinnedBy === "dependency" ? "1.0.0" : `>=1.${minor}.0`;
    if (pinnedBy && own < needed - 1) others.push([`acme/p${needed - 1}`, range]);
    return { ...body, id: `acme/p${own}`, version: `1.${minor}.0`, dependencies: Object.fromEntries(others) };
  });
  const dependencies = { "acme/p0": "*", ...(pinnedBy === "request" && { [`acme/p${needed - 1}`]: "1.0.0" }) };
  return { dependencies, registry };
}

function row(name: string, ids: number, pinnedBy?: "request" | "dependency", target?: number): Row {
  const request = problem(ids, pinnedBy);
  const solve = () => {
    const result = resolve(request);
    assert.equal(result.ok && result.packages.length, ids / 2);
  };
  // The largest registry is more than one string can hold.
  const stringify = () => {
    for (let start = 0; start < request.registry.length; start += 20_000)
      JSON.stringify(request.registry.slice(start, start + 20_000));
  };
  const [ours = 0, peer = 0] = medians(() => [timeOnce(solve), timeOnce(stringify)], 5);
  return { name, ours, peer, target };
}

export function benchmarkResolve(): void {
  printTable("Resolving", "`JSON.stringify` of the registry", [
    row("500 of 1,000 ids", 1000, undefined, 1),
    row("The same, where 19 of 20 versions conflict with the request", 1000, "request"),
    row("The same, where they conflict with a dependency", 1000, "dependency"),
    row("5,000 of 10,000 ids", 10_000),
  ]);
  console.log(
    `\nA process that builds and resolves the last peaks at ${peakMegabytes(10_000)} MB. The target is 1,000.`,
  );
}

/** In a process of its own, so that the peer's strings do not count. */
function peakMegabytes(ids: number): string {
  const code = `
    import { resolve } from "capsift";
    import { problem } from ${JSON.stringify(import.meta.url)};
    if (!resolve(problem(${ids})).ok) process.exit(1);
    console.log((process.resourceUsage().maxRSS / 1000).toFixed(0));`;
  return run(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", code]).trim();
}
