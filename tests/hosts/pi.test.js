// The tarball as a package of the real Pi, whose model is a script.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadSkills } from "../../dist/node.js";
import { writeCapability } from "../package/installing.js";
import { fromGitHub, inFolder, skillsLock, world } from "../package/repositories.js";
import { exampleText, folderWith, ROOT } from "../package/support.js";
import { ai, CLI, IS_NEWEST, pi, scriptedModel } from "./pi/versions.js";
import { projectWith, run, serve, tool } from "./support.js";

const { fauxAssistantMessage, fauxToolCall } = ai;
process.env.PI_OFFLINE = "1";
for (const name of ["BROKER", "SUGGEST", "TOKEN", "CLIENT_ID", "CLIENT_SECRET"]) delete process.env[`CAPSIFT_${name}`];

const spec = (more) => JSON.stringify({ name: "helper", cli: "pi", cliVersion: "1.2.0", ...more }, null, 2);
const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nDo it well.\n`;
const PLAN = "Extract the tables from a PDF invoice";
const TOO_FINE = spec({ resources: { cpu: "1", memory: "1.5Gi" } });

if (!IS_NEWEST) {
  test("the newest Pi passes the same tests, under Bun", async () => {
    const args = ["test", "--timeout=300000", "./pi.test.js"];
    await assert.doesNotReject(run(join(ROOT, "tests/hosts"), tool("bun"), args));
  });
}

test("Pi", async (t) => {
  assert.equal(pi.VERSION, IS_NEWEST ? "1.11.0" : "0.74.2");
  const { folder } = await projectWith(t);
  // The user's own skills stay out of it.
  process.env.HOME = folderWith(t);
  const agentDir = join(folder, "agent");
  await run(folder, process.execPath, [CLI, "install", "./node_modules/capsift"], { PI_CODING_AGENT_DIR: agentDir });

  /** A session in a new folder. `call` has the model use a tool, and returns what the model is then shown. */
  async function startPi(t, files) {
    const cwd = folderWith(t, files);
    const { provider, options } = await scriptedModel(t, agentDir);
    const sessionManager = pi.SessionManager.inMemory();
    const { session, extensionsResult } = await pi.createAgentSession({ cwd, agentDir, sessionManager, ...options });
    t.after(() => session.dispose());
    assert.deepEqual(extensionsResult.errors, []);

    async function call(name, parameters) {
      let shown;
      provider.setResponses([
        fauxAssistantMessage(fauxToolCall(name, parameters), { stopReason: "toolUse" }),
        ({ messages }) => {
          shown = messages.at(-1);
          return fauxAssistantMessage("Done.");
        },
      ]);
      await session.prompt("Go on.");
      return { ...shown, text: shown.content.map(({ text }) => text).join("") };
    }
    return { cwd, call, session, provider };
  }

  await t.test("shows the model its mistake, and says no more once it is mended", async (t) => {
    const { cwd, call } = await startPi(t);
    const written = await call("write", { path: "agents/helper.json", content: TOO_FINE });
    assert.equal(written.isError, false);
    assert.match(written.text, /^Successfully wrote.*\n.*Mend the errors.*invalid-limit.*agents\/helper\.json:7:15/s);

    const [, newText] = written.text.match(/fix: Change to (".*")/);
    const edited = await call("edit", { path: "agents/helper.json", edits: [{ oldText: '"1.5Gi"', newText }] });
    assert.doesNotMatch(edited.text, /capsift checked/);
    assert.match(readFileSync(join(cwd, "agents/helper.json"), "utf8"), /"1536Mi"/);
  });

  await t.test("checks an edit against the files around it", async (t) => {
    const { cwd, call } = await startPi(t);
    cpSync(join(ROOT, "examples/bank-assistant"), cwd, { recursive: true });
    const edits = [{ oldText: "utter_call_recorded", newText: "utter_call_recoded" }];
    const { text } = await call("edit", { path: "skills/check_balance/skill.md", edits });
    assert.match(text, /rasa-skill\/unknown-response.*utter_call_recorded/s);
  });

  await t.test("checks the file that this Pi takes a path for", async (t) => {
    const { cwd, call } = await startPi(t, { "a/helper.json": spec(), "@a/helper.json": spec() });
    for (const path of ["@a/helper.json", pathToFileURL(join(cwd, "b c/helper.json")).href]) {
      assert.match((await call("write", { path, content: TOO_FINE })).text, /invalid-limit/, path);
    }
  });

  await t.test("has the same skills as loadSkills", async (t) => {
    const of = (name, more = "") => skill(name, `Does ${name}.${more}`);
    const top = folderWith(t, {
      ".agents/skills/outside/SKILL.md": of("outside"),
      "repo/.git/HEAD": "",
      "repo/.pi/skills/above/SKILL.md": of("above"),
      "repo/.agents/skills/shared/SKILL.md": of("shared"),
      "repo/.agents/skills/twice/SKILL.md": of("twice", " Above."),
      "repo/app/.agents/skills/twice/SKILL.md": of("twice", " Shared."),
      "repo/app/.pi/skills/twice/SKILL.md": of("twice", " Own."),
      "repo/app/.pi/skills/lone.md": of("lone"),
      "repo/app/.pi/skills/README.md": "# Our skills\n",
      "repo/app/.pi/skills/.gitignore": "# Not yet\r\n\r\ndraft*/\r\n/wip\r\n",
      "repo/app/.pi/skills/Draft-2/SKILL.md": of("draft-2"),
      "repo/app/.pi/skills/group/wip/SKILL.md": of("wip"),
      "repo/app/.pi/skills/group/further/old/SKILL.md": of("not-so-old"),
      "repo/app/.pi/skills/draft-1/SKILL.md": of("draft-1"),
      "repo/app/.pi/skills/group/.ignore": "old\n",
      "repo/app/.pi/skills/group/old/SKILL.md": of("old"),
      "repo/app/.pi/skills/group/deep/SKILL.md": of("Other_Name"),
      "repo/app/.pi/skills/group/deep/inner/SKILL.md": of("inner"),
      "repo/app/.pi/skills/.store/linked/SKILL.md": of("linked"),
      "repo/app/.pi/skills/manual/SKILL.md": of("manual", "\ndisable-model-invocation: true"),
      "repo/app/.pi/skills/unnamed/SKILL.md": "---\r\ndescription: Has no name.\r\n---\r\n",
      "repo/app/.pi/skills/broken/SKILL.md": of("broken", " Use when: never."),
      "team/a/b/far/SKILL.md": of("far"),
      "agent/skills/mine/SKILL.md": of("mine"),
      "agent/skills/shared/SKILL.md": of("shared", " At home."),
    });
    const [cwd, ownDir] = [join(top, "repo/app"), join(top, "agent")];
    symlinkSync(join(top, "team"), join(cwd, ".pi/skills/team"));
    symlinkSync(".store/linked", join(cwd, ".pi/skills/linked"));
    const loader = new pi.DefaultResourceLoader({ cwd, agentDir: ownDir });
    await loader.reload();
    const theirs = loader
      .getSkills()
      .skills.map((it) => [it.name, it.description, it.filePath, !it.disableModelInvocation]);

    process.env.PI_CODING_AGENT_DIR = ownDir;
    const { list } = await loadSkills({ host: "pi", cwd });
    delete process.env.PI_CODING_AGENT_DIR;
    assert.deepEqual(list.map((it) => [it.name, it.description, it.path, it.modelInvocable]).sort(), theirs.sort());
    assert.equal(list.length, 10);
  });

  const OWN = {
    ".pi/skills/pdf/SKILL.md": skill("pdf", "Extracts text and tables from PDF files."),
    ".pi/skills/slides.md": skill("slides", "Designs presentations."),
    ".pi/skills/invoice/SKILL.md": skill("invoice", "Pays a PDF invoice.\ndisable-model-invocation: true"),
  };

  await t.test("sifts its own skills by default", async (t) => {
    const { call } = await startPi(t, OWN);
    const { text, details } = await call("capsift_sift", { plan: PLAN });
    assert.deepEqual(details.selected, ["pdf"]);
    assert.match(text, /\.pi\/skills\/pdf\/SKILL\.md/);
    assert.deepEqual((await call("capsift_sift", { plan: "a presentation" })).details.selected, ["slides"]);
    assert.match((await call("capsift_sift", { plan: PLAN, budgetTokens: 5 })).text, /0 skills.*larger budget/);
  });

  await t.test("names the best skills for a request only if asked to, and keeps the system prompt", async (t) => {
    const { session, provider } = await startPi(t, OWN);
    async function ask(request) {
      let last;
      provider.setResponses([
        ({ messages }) => {
          last = JSON.stringify(messages.at(-1).content);
          return fauxAssistantMessage("Done.");
        },
      ]);
      await session.prompt(request);
      return [last.match(/best first: (.*)\./)?.[1], session.systemPrompt];
    }
    const [unasked, systemPrompt] = await ask(PLAN);
    process.env.CAPSIFT_SUGGEST = "1";
    const answers = [await ask(PLAN), await ask("thanks, that works")];
    delete process.env.CAPSIFT_SUGGEST;
    assert.deepEqual([unasked, ...answers], [undefined, ['\\"pdf\\"', systemPrompt], [undefined, systemPrompt]]);
  });

  await t.test("has a command with which the user checks, lists and installs", async (t) => {
    const { hosted, env } = world(t);
    hosted("acme/skills").commit(inFolder("a", { "SKILL.md": skill("a", "Does it.") }));
    Object.assign(process.env, env);
    const { cwd, session } = await startPi(t, { ...OWN, "my specs/helper.json": TOO_FINE });
    const said = [];
    await session.bindExtensions({
      uiContext: { notify: (...words) => said.push(words.join(" | ")), confirm: async () => true },
    });
    const type = (words) => session.prompt(`/capsift ${words}`).then(() => said.pop());
    for (const path of ['"my specs"', "'my specs'", '@"my specs"'])
      assert.match(await type(`check ${path}`), /invalid-limit.*1 error.*\| error$/s);
    assert.match(await type("list"), /^Skill .*\npdf .*3 skills.*\| info$/s);
    assert.match(await type("list pdg"), /Did you mean "pdf"/);
    assert.match(await type("check --fox"), /--fox.*\| error$/s);
    assert.match(await type("constructor"), /^\/capsift check/);
    assert.match(await type("install acme/skills --skill a"), /1 skill installed/);
    assert.deepEqual(readdirSync(join(cwd, ".agents/skills")), ["a"]);
  });

  await t.test("adds nothing for another file, an ignored one, a note or a failed edit", async (t) => {
    const { call } = await startPi(t, { "capsift.config.json": '{ "ignore": ["old/"] }', "a.json": TOO_FINE });
    for (const [name, parameters] of [
      ["write", { path: "package.json", content: '{ "name": ' }],
      ["write", { path: "old/helper.json", content: TOO_FINE }],
      ["write", { path: "new/helper.json", content: spec({ cliVersion: undefined }) }],
      ["edit", { path: "a.json", edits: [{ oldText: "absent", newText: "" }] }],
      ["read", { path: "a.json" }],
    ]) {
      assert.equal((await call(name, parameters)).content.length, 1, parameters.path);
    }
  });

  await t.test("checks and fixes the session's folder", async (t) => {
    const { call } = await startPi(t, { "helper.json": TOO_FINE });
    assert.match((await call("capsift_check", {})).text, /invalid-limit.*Checked 1 file: 1 error/s);
    assert.match(
      (await call("capsift_check", { paths: ["helper.json"], fix: true })).text,
      /^Applied 1 fix\..*no problems/,
    );
    assert.match((await call("capsift_check", { paths: ["absent.json"] })).text, /file\/unreadable/);
    assert.equal((await call("capsift_check", { paths: { not: "a list" } })).isError, true);
  });

  await t.test("keeps a long report short, with its summary", async (t) => {
    const deep = `${"a".repeat(200)}/`.repeat(4);
    const file = (_, n) => [`${deep}${n}.json`, spec({ name: `a${n}`, resources: { cpu: `x${n}`, memory: "1Gi" } })];
    const { call } = await startPi(t, Object.fromEntries(Array.from({ length: 25 }, file)));
    const { text } = await call("capsift_check", {});
    assert.ok(text.length < 21_000);
    assert.match(text, /lines are left out here.*25 errors/s);
  });

  await t.test("installs, but cannot approve a permission", async (t) => {
    const { cwd, call } = await startPi(t, { "capabilities.json": '{ "dependencies": {}, "registry": "registry" }' });
    process.env.CAPSIFT_CACHE = join(cwd, "cache");
    writeCapability(join(cwd, "registry"), "acme/fonts", "1.0.0");
    writeCapability(join(cwd, "registry"), "acme/charts", "1.0.0", { permissions: [{ id: "gpu", reason: "Draws." }] });
    assert.match((await call("capsift_install", { add: ["acme/fonts"] })).text, /1 capability installed/);
    assert.match((await call("capsift_install", { add: ["acme/charts"] })).text, /gpu \(new\).*has not approved/s);
    assert.deepEqual(readdirSync(join(cwd, ".agents/skills")), ["fonts"]);
  });

  await t.test("restores a skills-lock.json, and adds skills from git only on the user's word", async (t) => {
    const { hosted, env } = world(t);
    const [a, b] = ["a", "b"].map((name) => ({ "SKILL.md": skill(name, "Does it.") }));
    hosted("acme/skills").commit({ ...inFolder("a", a), ...inFolder("b", b) });
    Object.assign(process.env, env);
    const { cwd, call, session } = await startPi(t, {
      "skills-lock.json": skillsLock({ a: fromGitHub("acme/skills", a) }),
    });
    assert.match((await call("capsift_install", {})).text, /1 skill installed/);
    const add = () => call("capsift_install", { add: ["acme/skills"], skills: ["b"] });
    assert.match((await add()).text, /has not approved this source/);

    const [answers, asked] = [[true, true, false, true, true], []];
    await session.bindExtensions({
      uiContext: { confirm: async (...words) => asked.push(words.join()) && answers.shift() },
    });
    assert.match((await call("capsift_install", { add: ["github:acme/skills"] })).text, /^2 skills in/);
    assert.match((await add()).text, /has not approved the new skills/);
    assert.deepEqual(readdirSync(join(cwd, ".agents/skills")), ["a"]);
    assert.deepEqual((await add()).details, { ok: true });
    assert.match(asked.at(-1), /^Install\?,Skills:\n {2}\+ b/);
    assert.deepEqual(readdirSync(join(cwd, ".agents/skills")).sort(), ["a", "b"]);
  });

  await t.test("resolves capabilities, explains a failure and writes no lock", async (t) => {
    const { cwd, call } = await startPi(t, { "needs.json": '{ "dependencies": { "acme/reports": "^1.0.0" } }' });
    cpSync(join(ROOT, "examples/resolve"), cwd, { recursive: true });
    const resolve = (source, registry = "registry") => call("capsift_resolve", { source, registry });
    assert.match((await resolve("needs.json")).text, /acme\/reports.*acme\/fonts.*Resolved\.$/s);
    assert.ok(!existsSync(join(cwd, "capabilities.lock.json")));

    const conflict = await resolve("conflict/needs.json");
    assert.deepEqual([conflict.isError, conflict.details], [false, { ok: false }]);
    assert.match(conflict.text, /acme\/fonts/);
    writeFileSync(join(cwd, "typo.json"), '{ "dependencies": {}, "polcy": {} }');
    assert.match((await resolve("typo.json")).text, /Unknown key "polcy". Did you mean "policy"/);
    assert.match((await resolve("needs.json", "absent")).text, /^Cannot read .*absent/);
  });

  await t.test("resolves an agent spec", async (t) => {
    const origin = await serve(t, (_, response) => response.end(spec()));
    const root = exampleText("agent-spec").replace("https://example.com/agents", origin);
    const { call } = await startPi(t, { "reviewer.json": root });
    const { text, details } = await call("capsift_resolve", { source: "reviewer.json" });
    assert.deepEqual(details, { ok: true });
    assert.match(text, /helper {2}http.*reviewer {2}reviewer\.json.*GEMINI_API_KEY.*npm ci/s);
  });

  await t.test("sifts a folder, says what it could not read, and writes nothing", async (t) => {
    const { cwd, call } = await startPi(t, {
      "library/pdf/SKILL.md": skill("pdf", "Extracts text and tables from PDF files."),
      "library/slides/SKILL.md": skill("slides", "Designs presentations."),
      "library/broken/SKILL.md": "No frontmatter",
    });
    const { text, details } = await call("capsift_sift", { plan: PLAN, catalog: "library" });
    assert.equal(details.selected.length, 1);
    assert.match(text, /file:.*library\/pdf.*"Extracts text.*Not searched:\n {2}broken/s);
    assert.deepEqual(readdirSync(cwd), ["library"]);

    const again = await call("capsift_sift", { plan: PLAN, catalog: "library", installed: details.selected });
    assert.deepEqual(again.details.selected, []);
  });

  await t.test("asks only the broker that the user names, and holds it to the budget", async (t) => {
    const asked = [];
    const origin = await serve(t, async (request, response) => {
      asked.push([request.url, request.headers.authorization, await json(request)]);
      response.end(exampleText("sift-manifest"));
    });
    const { call } = await startPi(t);
    assert.match((await call("capsift_sift", { plan: PLAN })).text, /^Selected 0 skills/);
    for (const parameter of ["broker", "catalog"]) {
      assert.equal((await call("capsift_sift", { plan: PLAN, [parameter]: origin })).isError, true);
    }
    assert.deepEqual(asked, []);

    Object.assign(process.env, { CAPSIFT_BROKER: origin, CAPSIFT_TOKEN: "test-token" });
    const { text, details } = await call("capsift_sift", { plan: PLAN, budgetTokens: 300 });
    assert.deepEqual(asked, [["/v1/sift", "Bearer test-token", { intent: PLAN, budget_tokens: 300 }]]);
    assert.deepEqual(details.selected, ["house-style"]);
    assert.match(text, /Dropped:\n {2}edit-prose/);
  });
});
