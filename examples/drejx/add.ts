// As `drejx add`, but nothing is saved unless the spec and all that it depends on are sound.
//
//     bun add.ts PATH|URL [FOLDER]

import { resolveAgentSpec } from "capsift";
import { loadSpec, saveSpecs } from "capsift/node";

const [source, folder = "agents"] = process.argv.slice(2);
if (!source) throw new Error("Give the path or the URL of a spec.");

const { ok, specs, hostVariables, diagnostics } = await resolveAgentSpec(source, { load: loadSpec });
for (const { source, severity, message } of diagnostics) {
  console.error(`${severity} in ${JSON.stringify(source)}: ${message}`);
}
if (!ok) process.exit(1);

const { written, conflicts } = await saveSpecs(specs, folder);
for (const path of conflicts) console.error(`${path} is already there, and differs.`);
if (conflicts.length > 0) process.exit(1);

for (const path of written) console.log(`Saved ${path}`);
if (hostVariables.length > 0) console.log(`They read from your environment: ${hostVariables.join(", ")}`);
