// The time and memory of verifying one very large file, beside hashing it with Node alone.

import { cpSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder, printTable, run } from "./measure.js";

/** The milliseconds and the peak MB of a new process that runs `code`. */
function measure(code: string): [number, number] {
  const print = (script: string) => Number(run(process.execPath, ["--input-type=module", "--eval", script]));
  // On Linux `maxRSS` starts at the size of the parent. Sampling slows a stream, so it gets a run of its own.
  const sampler = "let peak = 0; setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5).unref();";
  return [print(`${code}\nconsole.log(performance.now());`), print(`${sampler}\n${code}\nconsole.log(peak / 1e6);`)];
}

export function benchmarkVerify(): void {
  inTemporaryFolder((folder) => {
    const model = join(folder, "model.bin");
    cpSync("examples/prose-tools", folder, { recursive: true });
    writeFileSync(model, "");
    truncateSync(model, 2 ** 31);
    run(process.execPath, ["dist/cli.cjs", "verify", "--write", folder]);

    const [ours, ourMemory] = measure(`import { verifyDir } from "capsift/node";
      if (!(await verifyDir(${JSON.stringify(folder)})).valid) process.exit(1);`);
    const [peer, peerMemory] =
      measure(`import { createHash } from "node:crypto"; import { createReadStream } from "node:fs";
      const hash = createHash("sha256");
      for await (const chunk of createReadStream(${JSON.stringify(model)})) hash.update(chunk);`);
    printTable("Verifying", "A stream into `node:crypto`", [{ name: "A 2 GiB file", ours, peer }]);
    console.log(`\nPeak memory: ${ourMemory.toFixed(0)} MB, beside ${peerMemory.toFixed(0)} MB. The target is 200 MB.`);
  });
}
