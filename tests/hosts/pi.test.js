// The tarball as a package of the real Pi, whose model is a script.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fauxAssistantMessage, fauxToolCall, registerFauxProvider } from "@earendil-works/pi-ai";
import { AuthStorage, createAgentSession, SessionManager, VERSION } from "@earendil-works/pi-coding-agent";
import { writeCapability } from "../package/installing.js";
import { fromGitHub, inFolder, skillsLock, world } from "../package/repositories.js";
import { exampleText, folderWith, ROOT } from "../package/support.js";
import { projectWith, run, serve, tool } from "./support.js";

process.env.PI_OFFLINE = "1";
for (const name of ["BROKER", "TOKEN", "CLIENT_ID", "CLIENT_SECRET"]) delete process.env[`CAPSIFT_${name}`];

const spec = (more) => JSON.stringify({ name: "helper", cli: "pi", cliVersion: "1.2.0", ...more }, null, 2);
const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nDo it well.\n`;
const PLAN = "Extract the tables from a PDF invoice";
const TOO_FINE = spec({ resources: { cpu: "1", memory: "1.5Gi" } });

test("Pi", async (t) => {
  assert.equal(VERSION, "0.74.2");
  const { folder } = await projectWith(t);
  const agentDir = join(folder, "agent");
  await run(folder, tool("pi"), ["install", "./node_modules/capsift"], { PI_CODING_AGENT_DIR: agentDir });

  /** A session in a new folder. `call` has the model use a tool, and returns what the model is then shown. */
  async function startPi(t, files) {
    const cwd = folderWith(t, files);
    const provider = registerFauxProvider();
    const model = provider.getModel();
    const authStorage = AuthStorage.inMemory();
    authStorage.setRuntimeApiKey(model.provider, "unused");
    const sessionManager = SessionManager.inMemory();
    const { session, extensionsResult } = await createAgentSession({
      cwd,
      agentDir,
      model,
      authStorage,
      sessionManager,
    });
    t.after(() => {
      session.dispose();
      provider.unregister();
    });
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
    return { cwd, call, session };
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
    const { text } = await call("edit", { path: "@skills/check_balance/skill.md", edits });
    assert.match(text, /rasa-skill\/unknown-response.*utter_call_recorded/s);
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
    assert.deepEqual(readdirSync(join(cwd, ".agents/skills")), ["a", "b"]);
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
    assert.match((await call("capsift_sift", { plan: PLAN })).text, /named no broker/);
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
