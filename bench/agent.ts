// `loadSkills` in a new process, beside Pi's own loader, and then `pick`.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { loadSkills } from "capsift/node";
import { CORPUS, corpusSkills, folderOf } from "./corpus.js";
import { inTemporaryFolder, medians, printTable, type Row, run } from "./measure.js";

const PI = "tests/hosts/node_modules/@earendil-works/pi-coding-agent/dist";

/** Repeats the skills of the corpus that Pi loads, each time under another name. */
function fill(project: string, texts: string[], count: number, hasOtherFiles: boolean): string {
  for (let index = 0; index < count; index++) {
    const text = texts[index % texts.length]?.replace(/^name: .*$/m, `name: skill-${index}`) ?? "";
    for (const [name, content] of folderOf(text).slice(0, hasOtherFiles ? undefined : 1)) {
      const path = join(project, `.pi/skills/skill-${index}`, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
  return project;
}

/** From before the first import to the list of skills, for capsift and for each way to import Pi's loader. */
function timeLoaders(project: string, count: number): number[] {
  const [cwd, home] = [project, join(project, "home")].map((path) => JSON.stringify(path));
  const ours = `(await (await import("capsift/node")).loadSkills({ host: "pi", cwd: ${cwd}, home: ${home} })).list`;
  const pi = (file: string) =>
    `(await import("${pathToFileURL(resolve(PI, file))}"))
      .loadSkills({ cwd: ${cwd}, agentDir: ${home}, skillPaths: [], includeDefaults: true }).skills`;
  const time = (skills: string) => {
    const script = `const start = performance.now(), { length } = ${skills}; console.log(length, performance.now() - start);`;
    const [found, ms] = run(process.execPath, ["--input-type=module", "--eval", script]).split(" ").map(Number);
    assert.equal(found, count);
    return ms ?? 0;
  };
  return medians(() => [ours, pi("index.js"), pi("core/skills.js")].map(time), 11);
}

export async function benchmarkAgent(): Promise<void> {
  if (!existsSync(CORPUS) || !existsSync(PI))
    return console.log(`\nSkipped an agent's skills, which need ${CORPUS} and "npm run setup:hosts".`);
  const texts: string[] = [];
  for (const path of corpusSkills()) {
    const { list } = await loadSkills({ host: "pi", cwd: false, home: false, folders: [join(CORPUS, path)] });
    if (list[0]?.frontmatter.name) texts.push(readFileSync(list[0].path, "utf8"));
  }
  await inTemporaryFolder(async (folder) => {
    const rows: Row[] = [false, true].flatMap((hasOtherFiles) => {
      const project = fill(join(folder, String(hasOtherFiles)), texts, 200, hasOtherFiles);
      const [ours = 0, byPackage = 0, byFile = 0] = timeLoaders(project, 200);
      const name = hasOtherFiles ? "With their other files" : "Each a SKILL.md alone";
      return [
        { name: `${name}, Pi from its package`, ours, peer: byPackage, target: 1 },
        { name: `${name}, only the file of Pi's loader`, ours, peer: byFile, target: 1 },
      ];
    });
    printTable("Loading 200 skills", "Pi 0.74.2", rows);

    const skills = await loadSkills({ host: "pi", cwd: fill(join(folder, "many"), texts, 1000, false), home: false });
    const { related } = JSON.parse(readFileSync(new URL("plans/corpus.json", import.meta.url), "utf8"));
    const times: number[] = [];
    for (const [request] of [related[0], ...related]) {
      const start = performance.now();
      await skills.pick(request);
      times.push(performance.now() - start);
    }
    const [first = 0, ...later] = times;
    later.sort((a, b) => a - b);
    const [median, slowest] = [later[later.length >> 1], later.at(-1)].map((ms) => ms?.toFixed(1));
    console.log(`\nA pick among 1,000 takes ${median} ms, and ${slowest} ms at most (target: 5).`);
    console.log(`The first takes ${first.toFixed(0)} ms, since it indexes their words.`);
  });
}
