// The dearest documents that we know, at the limit of their size. Each is checked in a process of its own.

import { run } from "./measure.js";

const CAPABILITY = '{"adcap":"1.0",';
const SKILL = "---\nname: a\ndescription: b\n";

const FULL = 2 ** 25;
const YAML = 2 ** 22;

/** Its size, what it starts with, what it repeats, what it ends with, and its path if that matters. */
const DOCUMENTS: Record<string, [number, string, string, string, string?]> = {
  "11 million faulty objects": [FULL, `${CAPABILITY}"files":[`, "{},", "{}]}"],
  "Nearly 4 million, which are not refused": [11_900_000, `${CAPABILITY}"files":[`, "{},", "{}]}"],
  "16 million digits, and a syntax error": [FULL, `${CAPABILITY}"x":[`, "0,", "0 x]}"],
  "One key, 7 million times": [FULL, CAPABILITY, '"":0,', '"a":0}'],
  "Nearly 4 million strings with hidden characters": [FULL, `${CAPABILITY}"x":[`, '"\x7f    \x7f",', "0]}"],
  "Nearly 4 million repeats in a tool's schema": [
    FULL,
    `${CAPABILITY}"tools":[{"inputSchema":{"required":[`,
    '"repeat",',
    '""]}}]}',
  ],
  "A skill of 5 million links": [FULL, `${SKILL}---\n`, "[a](b) ", "\n"],
  "Frontmatter with 16 million digits": [FULL, `${SKILL}x: [`, "0,", "0]\n---\n"],
  "With 2 million, which are not refused": [YAML, `${SKILL}x: [`, "0,", "0]\n---\n"],
  "TOML with 2 million digits": [YAML, "x = [", "0,", "0]\n", ".codex/config.toml"],
};

export function benchmarkWorst(): void {
  console.log(
    "\n| The target is 5 s and 1 GiB | capsift | Its process peaks at | `JSON.parse` alone |\n|---|---|---|---|",
  );
  for (const [name, parts] of Object.entries(DOCUMENTS)) {
    const measure = (setUp: string) => {
      const script = `const [size, start, item, end, path] = ${JSON.stringify(parts)};
        const text = start + item.repeat((size - start.length - end.length) / item.length) + end;
        ${setUp};
        const before = performance.now();
        check(text, { path });
        console.log((performance.now() - before) / 1000, process.resourceUsage().maxRSS / 1024);`;
      const [seconds = 0, mebibytes = 0] = run(process.execPath, ["--input-type=module", "--eval", script])
        .split(" ")
        .map(Number);
      return [`${seconds.toFixed(1)} s`, `${mebibytes.toFixed(0)} MiB`];
    };
    const ours = measure('const { validate: check } = await import("capsift")');
    const peer = parts[1].startsWith("{")
      ? measure("const check = (text) => { try { JSON.parse(text); } catch {} }")
      : [];
    console.log(`| ${name} | ${ours.join(" | ")} | ${peer[0] ?? ""} |`);
  }
}
