// The dearest documents that we know, at the limit of their size. Each is checked in a process of its own.

import { run } from "./measure.js";

const CAPABILITY = '{"adcap":"1.0",';
const SKILL = "---\nname: a\ndescription: b\n";

/** What a document starts with, what it repeats, and what it ends with. */
const DOCUMENTS = {
  "11 million faulty objects": [`${CAPABILITY}"files":[`, "{},", "{}]}"],
  "16 million digits, and a syntax error": [`${CAPABILITY}"x":[`, "0,", "0 x]}"],
  "One key, 7 million times": [CAPABILITY, '"":0,', '"a":0}'],
  "8 million strings, each with a hidden character": [`${CAPABILITY}"x":[`, '"\x7f",', "0]}"],
  "11 million repeats in a tool's schema": [`${CAPABILITY}"tools":[{"inputSchema":{"required":[`, '"",', '""]}}]}'],
  "A skill of 5 million links": [`${SKILL}---\n`, "[a](b) ", "\n"],
  "Frontmatter with 16 million digits": [`${SKILL}x: [`, "0,", "0]\n---\n"],
};

export function benchmarkWorst(): void {
  console.log("\n| 32 MiB | capsift | Its process peaks at | `JSON.parse` alone |\n|---|---|---|---|");
  for (const [name, parts] of Object.entries(DOCUMENTS)) {
    const measure = (setUp: string) => {
      const script = `const [start, item, end] = ${JSON.stringify(parts)};
        const text = start + item.repeat((2 ** 25 - start.length - end.length) / item.length) + end;
        ${setUp};
        const before = performance.now();
        check(text);
        console.log((performance.now() - before) / 1000, process.resourceUsage().maxRSS / 1024);`;
      const [seconds = 0, mebibytes = 0] = run(process.execPath, ["--input-type=module", "--eval", script])
        .split(" ")
        .map(Number);
      return [`${seconds.toFixed(1)} s`, `${mebibytes.toFixed(0)} MiB`];
    };
    const ours = measure('const { validate: check } = await import("capsift")');
    const peer = parts[0]?.startsWith("{")
      ? measure("const check = (text) => { try { JSON.parse(text); } catch {} }")
      : [];
    console.log(`| ${name} | ${ours.join(" | ")} | ${peer[0] ?? ""} |`);
  }
}
