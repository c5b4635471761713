// The views Sift and Tools.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolGuard, formatForModel } from "../../dist/tools.js";
import { capsift, exampleText } from "../package/support.js";
import {
  asProblem,
  choose,
  download,
  editor,
  expectText,
  expectVerdict,
  goTo,
  openTab,
  paste,
  press,
  problemsOn,
  settled,
  share,
  testsOf,
  unpack,
} from "./playground/page.js";
import { serveBuild } from "./playground/server.js";
import { NEEDS_CHROMIUM } from "./support.js";

const [sift, tools] = [testsOf("sift"), testsOf("tools")];

/** Holds what is kept, what is dropped and the install request to the command's. */
async function expectAsCommand(page, input, ...flags) {
  const result = JSON.parse(capsift(["sift", "filter", "-", "--format", "json", ...flags], { input }).stdout);
  await settled(page);
  const rows = (title) => page.locator(".section", { has: page.getByRole("heading", { name: title }) }).locator(".row");
  const namesIn = (title) => rows(title).locator("div > code").allTextContents();
  assert.deepEqual(
    await namesIn(/^Kept/),
    result.selected.map(({ id }) => id),
  );
  assert.deepEqual(
    await namesIn(/^Dropped/),
    result.dropped.map(({ id }) => id),
  );
  assert.deepEqual(
    await rows(/^Dropped/)
      .locator(".badge")
      .allTextContents(),
    result.dropped.map(({ reason }) => reason),
  );
  if (result.installRequest)
    assert.deepEqual(JSON.parse(await download(page, "install-request.json")), result.installRequest);
}

sift("gives the command line's selection for each filter", async (page) => {
  const { reply } = unpack(await share(page));
  await expectText(page, ".budget", "3,550 of 4,000 tokens");
  await expectAsCommand(page, reply, "--budget", "4000", "--min-trust", "60", "--host", "claude-code");

  await editor(page, "Token budget").fill("2000");
  await expectVerdict(page, "a larger budget would hold more");
  const widths = await page.locator(".bar span").evaluateAll((slices) => slices.map(({ style }) => style.width));
  assert.deepEqual(widths, ["60%", "32.5%"]);

  await editor(page, "Token budget").fill("");
  await page.getByRole("slider", { name: "Minimum trust" }).press("Home");
  await expectVerdict(page, "Kept 8 of 8", "success");
  await press(page, "workflow");
  await choose(page, "Host", "codex");
  await expectAsCommand(page, reply, "--type", "workflow", "--host", "codex");
  await page.getByRole("checkbox", { name: "Verified only" }).check();
  await expectVerdict(page, "Kept 0 of 8", "warning");
  await expectAsCommand(page, reply, "--type", "workflow", "--verified-only");
});

sift("the example's filters do not stay for a reply of one's own", async (page) => {
  const reply = `\uFEFF${JSON.stringify({ ...JSON.parse(exampleText("sift-manifest")), truncated: true }, null, 2).replaceAll("\n", "\r\n")}`;
  await paste(page, "Reply", reply);
  await expectAsCommand(page, reply);
  await expectVerdict(page, "the broker cut its reply short");
  assert.doesNotMatch(await page.locator(".verdict").innerText(), /budget/);

  await editor(page, "Token budget").fill("4000");
  await paste(page, "Reply", '{ "plan_id": "p", "artifacts": [');
  await expectVerdict(page, "cannot be used", "error");
  await expectText(page, ".problem", "ends before");
  assert.equal(await editor(page, "Token budget").inputValue(), "4000");
  await paste(page, "Reply", "");
  await expectVerdict(page, "Nothing to sift yet", "info");
  assert.equal(await page.locator(".problem, .cm-lintPoint").count(), 0);
});

sift("a number stays as it is typed, and one that cannot be used selects nothing", async (page) => {
  const budget = editor(page, "Token budget");
  for (const key of ["Home", "Delete", "8"]) await budget.press(key);
  await expectText(page, ".budget", "of 8,000 tokens");

  for (const [label, typed] of [
    ["Token budget", "1500.5"],
    ["Token budget", "2000e"],
    ["Token budget", "-5"],
    ["Minimum trust", "150"],
  ]) {
    await editor(page, label).fill("");
    await editor(page, label).pressSequentially(typed);
    await expectVerdict(page, `${label.toLowerCase()} takes a whole number`, "error");
    assert.equal(await editor(page, label).inputValue(), typed);
    assert.equal(await editor(page, label).getAttribute("aria-invalid"), "true");
    assert.equal(await page.getByRole("region", { name: "Install request" }).count(), 0);
    await editor(page, label).fill("50");
  }
});

tools("a call is checked as it is typed, with the library's findings and words for the model", async (page) => {
  const input = unpack(await share(page));
  const report = createToolGuard(JSON.parse(input.tools)).checkInputText("create_event", input.call);
  await expectVerdict(page, "The call is refused", "error");
  assert.deepEqual(
    await problemsOn(page),
    report.diagnostics.map((one) => asProblem({ ...one, source: "call" })).sort(),
  );
  assert.equal(await page.locator(".for-model").textContent(), formatForModel(report));

  await choose(page, "Tool", "cancel_event");
  await paste(page, "Call", "");
  await expectVerdict(page, "No call to check yet", "info");
  await page.keyboard.type('{"id": 7');
  await expectVerdict(page, /refused.*cancel_event/, "error");
  await editor(page, "Call").locator(".cm-lintRange-error", { hasText: "7" }).waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.type('"7');
  await expectVerdict(page, "The call is valid", "success");
});

tools("takes a bare schema, a tool or a manifest, and places what is wrong with them", async (page) => {
  await choose(page, "Example", "A schema with a mistake");
  await expectVerdict(page, "1 error in the tools", "error");
  await editor(page, "Tools").locator(".cm-lintRange-error", { hasText: '"text"' }).waitFor();
  await choose(page, "Example", "The tools of a capability");
  await expectVerdict(page, "The call is valid", "success");

  const schema = { type: "object", required: ["city"] };
  const tool = { name: "weather", inputSchema: schema };
  for (const value of [
    schema,
    tool,
    [tool],
    { result: { tools: [tool] } },
    { name: "weather", input_schema: schema },
  ]) {
    await paste(page, "Tools", JSON.stringify(value));
    await paste(page, "Call", "{}");
    await expectVerdict(page, "The call is refused", "error");
  }
  await paste(page, "Tools", '[{ "name": ');
  await expectText(page, ".problem", /tools 1:\d+/);
  await expectVerdict(page, "No call was checked", "error");
});

tools("what is neither a tool nor a schema does not admit every call", async (page) => {
  const parameters = { type: "object", required: ["city"] };
  for (const value of [{ declarations: [{ name: "weather", parameters }] }, { city: "string" }]) {
    await paste(page, "Tools", "{}");
    await paste(page, "Call", "{}");
    await expectVerdict(page, "The call is valid", "success");
    await paste(page, "Tools", JSON.stringify(value));
    await expectVerdict(page, "in the tools", "error");
  }
});

test(
  "tools: the module loads only when the view is opened, and a failure to load is said",
  NEEDS_CHROMIUM,
  async (t) => {
    const asked = [];
    const home = await serveBuild(t, (request, response) => {
      if (!/guard|capsift-tools/.test(request.url)) return;
      asked.push(request.url);
      if (request.url.endsWith(".wasm")) response.writeHead(503).end();
    });
    const page = await openTab(t);
    await page.goto(home);
    for (const view of ["Check", "Resolve", "Merge", "Sift"]) await goTo(page, view);
    assert.deepEqual(asked, []);
    await goTo(page, "Tools");
    await expectVerdict(page, "could not be loaded", "error");
    assert.equal(asked.length, 2);
    await goTo(page, "Check");
    await expectVerdict(page, "2 errors");
  },
);

sift(
  "a reply that leaves the example's last newline replaces it too, and a dropped artifact can be admitted",
  async (page) => {
    await editor(page, "Reply").press("ControlOrMeta+End");
    for (const key of ["ArrowLeft", "ControlOrMeta+Shift+Home"]) await page.keyboard.press(key);
    const reply = exampleText("sift-manifest");
    await page.keyboard.insertText(reply);
    await expectAsCommand(page, reply);

    await editor(page, "Token budget").fill("1");
    await expectVerdict(page, "Kept 0");
    await page
      .getByRole("button", { name: /^Set the budget to/ })
      .last()
      .click();
    await expectVerdict(page, /Kept [1-9]/);
  },
);

tools("a whole call is read as the guard reads it, in each layout", async (page) => {
  const parameters = { type: "object", properties: { path: { type: "string" }, depth: { type: "integer" } } };
  const name = "list_files";
  for (const [tool, callWith] of [
    [{ name, inputSchema: parameters }, (input) => ({ name, arguments: input })],
    [{ name, input_schema: parameters }, (input) => ({ type: "tool_use", id: "1", name, input })],
    [
      { type: "function", function: { name, parameters } },
      (input) => ({ function: { name, arguments: JSON.stringify(input) } }),
    ],
  ]) {
    await paste(page, "Tools", JSON.stringify([tool]));
    await paste(page, "Call", JSON.stringify(callWith({ path: 5 })));
    await expectVerdict(page, "The call is refused", "error");
    await editor(page, "Call").locator(".cm-lintRange-error", { hasText: "5" }).waitFor();
    await paste(page, "Call", JSON.stringify(callWith({ path: "a" })));
    await expectVerdict(page, /The call is valid.*list_files/, "success");
  }
  await paste(page, "Call", '{ "name": "absent", "arguments": {} }');
  await expectVerdict(page, /refused.*absent/, "error");
  await paste(page, "Call", '{ "name": "list_files", "arguments": { "path": "a", "depth": "2" } }');
  await expectVerdict(page, "once it is repaired", "warning");
  assert.deepEqual(JSON.parse(await download(page, "arguments.json")), { path: "a", depth: 2 });
});

tools("shows what a provider would refuse and the list that it takes, and keeps the chosen tool", async (page) => {
  const list = ["a", "b.c"].map((name) => ({
    name,
    inputSchema: { type: "object", properties: { plants: { type: "array" } } },
  }));
  await paste(page, "Tools", JSON.stringify(list));
  await choose(page, "Tool", "b.c");
  await paste(page, "Call", "{}");
  await paste(page, "Tools", JSON.stringify(list, null, 2));
  await expectVerdict(page, /valid.*b\.c/);
  await expectText(page, ".row", /^OpenAI 3 errors/);
  await press(page, "Rewrite for OpenAI");
  await expectText(page, ".problem", /no "items".*tools \d+:\d+/);
  assert.deepEqual(
    JSON.parse(await download(page, "tools.openai.json")),
    createToolGuard(list).toolsFor("openai").tools,
  );
});

const LIST_FILES = {
  name: "list_files",
  inputSchema: { type: "object", properties: { path: { type: "string" }, depth: { type: "integer" } } },
};

tools("every call in a message, a reply or a list is checked", async (page) => {
  const { name } = LIST_FILES;
  const openAi = (input) => ({ id: "1", type: "function", function: { name, arguments: JSON.stringify(input) } });
  const anthropic = (input) => ({ type: "tool_use", id: "1", name, input });
  await paste(page, "Tools", JSON.stringify([LIST_FILES]));
  for (const messageWith of [
    (inputs) => ({ role: "assistant", content: null, tool_calls: inputs.map(openAi) }),
    (inputs) => ({ choices: [{ message: { role: "assistant", tool_calls: inputs.map(openAi) } }] }),
    (inputs) => ({ role: "assistant", content: [{ type: "text", text: "Let me look." }, ...inputs.map(anthropic)] }),
    (inputs) => ({ candidates: [{ content: { parts: inputs.map((args) => ({ functionCall: { name, args } })) } }] }),
    (inputs) => inputs.map(anthropic),
  ]) {
    await paste(page, "Call", JSON.stringify(messageWith([{ path: "a" }, { path: 5 }])));
    await expectVerdict(page, /A call is refused.*list_files · 1 error/, "error");
    await editor(page, "Call").locator(".cm-lintRange-error", { hasText: "5" }).waitFor();
    await paste(page, "Call", JSON.stringify(messageWith([{ path: "a" }])));
    await expectVerdict(page, "The call is valid", "success");
  }
  await paste(page, "Call", JSON.stringify([{ depth: "2" }, {}].map(openAi)));
  await expectVerdict(page, "once they are repaired", "warning");
  assert.deepEqual(JSON.parse(await download(page, "arguments.json")), [{ depth: 2 }, {}]);
  await paste(page, "Call", '{ "role": "assistant", "content": "There are none." }');
  await expectVerdict(page, "This message has no call", "info");
});

tools("a call that may have been misread is not green, and arguments that look like one are", async (page) => {
  const relay = { name: "relay", inputSchema: { properties: { name: {}, arguments: {}, content: {} } } };
  await paste(page, "Tools", JSON.stringify([LIST_FILES, relay]));
  for (const [call, cause] of [
    ['{ "tool": "list_files", "args": { "path": 5 } }', "does not know its layout"],
    ['{ "name": "list_files", "path": 5 }', '"path" was not checked'],
    ['{ "name": "absent" }', "none of these keys"],
  ]) {
    await paste(page, "Call", call);
    await expectVerdict(page, "may have been misread", "warning");
    await expectText(page, ".note", cause);
  }
  for (const [call, cause] of [
    ["{'name': 'list_files', 'arguments': {'path': 5}}", "double quotes"],
    ['{ "name": "list_files", "arguments": { "depth": 9007199254740993 } }', "too many digits"],
  ]) {
    await paste(page, "Call", call);
    await expectVerdict(page, "The call is refused", "error");
    await expectText(page, ".problem", cause);
  }

  await paste(page, "Call", "{}");
  await choose(page, "Tool", "relay");
  await paste(page, "Call", '{ "name": "list_files", "arguments": { "path": 5 } }');
  await expectText(page, ".note", "may be a whole call of list_files");
  await paste(page, "Call", '{ "name": "Ada", "content": [{ "name": "build", "args": [] }] }');
  await expectVerdict(page, /The call is valid.*relay/, "success");
});

tools("a provider's own tool is no fault of the list, and is not offered for a call", async (page) => {
  await paste(page, "Tools", JSON.stringify([{ type: "web_search_20250305", name: "web_search" }, LIST_FILES]));
  await paste(page, "Call", '{ "path": "a" }');
  await expectVerdict(page, /The call is valid.*list_files/, "success");
});
