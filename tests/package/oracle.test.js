// capsift against the recorded verdicts of the real hosts. docs/agreement.md has the method.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { checkPaths, listSkills, loadSkills } from "../../dist/node.js";
import { folderWith, ROOT } from "./support.js";

const { HOSTS, hashOf, nameOf, write } = await tsImport("../oracle/tree.ts", import.meta.url);
const { readRecord } = await tsImport("../oracle/record.ts", import.meta.url);
const { generate, SEED } = await tsImport("../oracle/trees/index.ts", import.meta.url);

const PAGE = join(ROOT, "docs/agreement.md");
const SUBJECTS = { place: "Places of skills", skill: "Texts of skills", plugin: "Plugins", mcp: "MCP files" };
/** These say that the host does not read something. */
const DENIALS = ["agent-skill/not-found", "agent-skill/file-name", "plugin/unknown-key", "hooks/unknown-event"];

const trees = generate(Number(process.env.ORACLE_SEED ?? SEED));
const { versions, verdicts } = readRecord(process.env.ORACLE_RECORD);

function disagreement(verdict, findings) {
  const error = findings.find(({ severity }) => severity === "error");
  const denial = findings.find(({ code }) => DENIALS.includes(code));
  if (verdict === "rejected") return error ? undefined : "No error";
  if (verdict === "skipped" || verdict === "partial") return findings.length > 0 ? undefined : "Miss";
  if (error) return `False error: \`${error.code}\``;
  return verdict === "loaded" && denial ? `False warning: \`${denial.code}\`` : undefined;
}

async function judge(t, tree) {
  const folder = folderWith(t);
  write(folder, tree.files);
  const { reports } = await checkPaths([folder], { hosts: [tree.host] });
  const findings = reports.flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity !== "info");
  const verdict = verdicts.get(hashOf(tree));
  const isIt = (skill) => skill.hosts.includes(tree.host) && JSON.stringify(skill).includes(tree.markers[0]);
  const isListedRightly = tree.subject !== "place" || listSkills(folder).skills.some(isIt) === (verdict === "loaded");
  const skills = await loadSkills({ host: tree.host, cwd: folder, home: false });
  const isLoaded = skills.list.some((skill) => JSON.stringify(skill).includes(tree.markers[0]));
  const isLoadedRightly = !["place", "skill"].includes(tree.subject) || isLoaded === (verdict !== "skipped");
  return { fault: disagreement(verdict, findings), isListedRightly, isLoadedRightly };
}

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

function figures(faults) {
  const share = (some) => (some.length ? `${some.filter((tree) => !faults.has(tree)).length} of ${some.length}` : "");
  const row = (some) => [
    ...Object.keys(SUBJECTS).map((subject) => share(some.filter((tree) => tree.subject === subject))),
    share(some),
  ];
  const rows = HOSTS.map((host) => [`\`${host}\``, versions.get(host), ...row(trees.filter((it) => it.host === host))]);
  const percent = (Math.floor(1000 * (1 - faults.size / trees.length)) / 10).toFixed(1);
  const falseErrors = [...faults.values()].filter((fault) => fault.startsWith("False error")).length;
  const loaded = trees.filter((tree) => verdicts.get(hashOf(tree)) === "loaded").length;
  return [
    table(["Host", "Version", ...Object.values(SUBJECTS), "All"], [...rows, ["All", "", ...row(trees)]]),
    `Agreement: ${percent}%. False errors: ${falseErrors}. Trees that their host loaded: ${loaded}.`,
  ].join("\n\n");
}

function listing(faults) {
  const row = ([tree, fault]) => [
    `\`${tree.host}\``,
    `${tree.subject}: \`\` ${tree.label.replaceAll("|", "\\|")} \`\``,
    verdicts.get(hashOf(tree)),
    fault,
  ];
  return table(["Host", "Tree", "Verdict", "capsift"], [...faults].map(row));
}

test("the record has a verdict for each tree, and for no other", () => {
  const unrecorded = trees.filter((tree) => !verdicts.has(hashOf(tree)));
  assert.deepEqual(unrecorded.map(nameOf), [], "Run `npm run oracle`.");
  assert.equal(verdicts.size, trees.length);
});

test("capsift disagrees with the hosts only where the manual says", async (t) => {
  const [faults, misloaded] = [new Map(), new Map()];
  for (const tree of trees) {
    const { fault, isListedRightly, isLoadedRightly } = await judge(t, tree);
    if (fault) faults.set(tree, fault);
    assert.ok(isListedRightly, nameOf(tree));
    if (!isLoadedRightly) misloaded.set(tree, verdicts.get(hashOf(tree)) === "skipped" ? "Loaded" : "Skipped");
  }
  const parts = { agreement: figures(faults), disagreements: listing(faults), loading: listing(misloaded) };
  if (process.env.ORACLE_RECORD) return console.log(Object.values(parts).join("\n\n"));
  const page = readFileSync(PAGE, "utf8");
  const current = page.replace(
    /<!-- recorded: (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- recorded: ${name} -->\n\n${parts[name]}\n\n<!-- end -->`,
  );
  if (process.env.UPDATE_EXPECT) writeFileSync(PAGE, current);
  else assert.equal(page, current, "If this is meant, run the test with UPDATE_EXPECT=1.");
});
