// The time and memory of verifying one very large file, beside hashing it with Node alone.

import { cpSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder, printTable, run } from "./measure.js";

/** The milliseconds and the peak MB of a new process that runs `code`. */
function measure(code: string): [number, number] {
  const report = "console.log(JSON.stringify([performance.now(), process.resourceUsage().maxRSS / 1000]));";
  return JSON.parse(run(process.execPath, ["--input-type=module", "--eval", `${code}\n${report}`]));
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
