// From a keystroke to its diagnostics, and to hover and completion in a large project, with each server in a process of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  createProtocolConnection,
  type Position,
  Range,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { asText, capability } from "./documents.js";
import { printTable } from "./measure.js";
import { fillRasa } from "./skills.js";

const LINES = 1000;
const WARM_UP = 200;
const ROUNDS = 301;
/** The first digit of the manifest's version. */
const DIGIT = Range.create(3, 14, 3, 15);

async function startServer(args: string[], uri: string, text: string) {
  const { stdin, stdout } = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
  connection.listen();
  const countAfter = (method: string, params: object) =>
    new Promise<number>((resolve) => {
      connection.onNotification("textDocument/publishDiagnostics", ({ diagnostics }) => resolve(diagnostics.length));
      connection.sendNotification(`textDocument/${method}`, params);
    });
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  assert.equal(await countAfter("didOpen", { textDocument: { uri, languageId: "json", version: 0, text } }), 0);

  let version = 0;
  async function timeEdit(digit: string, mistakes: number, range = DIGIT): Promise<number> {
    version += 1;
    const change = { textDocument: { uri, version }, contentChanges: [{ range, text: digit }] };
    const start = performance.now();
    assert.equal(await countAfter("didChange", change), mistakes);
    return performance.now() - start;
  }
  async function timeRequest(method: string, position: Position, answer: RegExp): Promise<number> {
    const start = performance.now();
    const result = await connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position });
    const time = performance.now() - start;
    assert.match(JSON.stringify(result), answer);
    return time;
  }
  return { timeEdit, timeRequest, stop: () => stdin.end() };
}

/** An unpacked capability, since capsift also looks for the files that a manifest lists. */
function unpack(folder: string): string {
  const manifest = capability(Math.ceil((LINES - asText(capability()).split("\n").length) / 5) + 1);
  for (const { path } of manifest.files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), "");
  }
  cpSync("examples/prose-tools", folder, { recursive: true });
  return asText(manifest);
}

/** Each request follows a keystroke at once, as an editor sends it, and none repeats the one before. */
async function benchmarkRasaEditing(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "capsift-bench-"));
  fillRasa(folder, 2000);
  writeFileSync(join(folder, "capsift.config.json"), '{ "rasaVersion": "3.22" }');
  const path = join(folder, "skills/skill_7/skill.md");
  const start = performance.now();
  const server = await startServer(["dist/cli.cjs", "lsp"], pathToFileURL(path).href, readFileSync(path, "utf8"));
  console.log(
    `\nIn a Rasa project of 2,000 skills, the first diagnostics take ${(performance.now() - start).toFixed(0)} ms.`,
  );
  // In "if: session.skill_8.sum > 0", and in "Offer @skill.skill_8."
  const [number, field, token] = [Range.create(4, 26, 4, 27), { line: 4, character: 14 }, { line: 5, character: 13 }];
  try {
    for (const [name, method, position, answer] of [
      ["Hover", "hover", field, /a public field of another skill/],
      ["Completion of 2,001 fields", "completion", field, /session\.skill_1999\.sum/],
      ["Completion of 4,000 tokens", "completion", token, /@skill\.skill_1999/],
    ] as const) {
      const [answers, checks] = [[] as number[], [] as number[]];
      for (let round = 0; round < 31; round += 1) {
        const checked = server.timeEdit(String(round % 10), 0, number);
        answers.push(await server.timeRequest(method, position, answer));
        checks.push(await checked);
      }
      const [median, slowest, check] = [middleOf(answers), Math.max(...answers), middleOf(checks)].map(Math.round);
      console.log(
        `${name}: ${median} ms, and ${slowest} at most. The target is 100. Diagnostics follow at ${check} ms.`,
      );
    }
  } finally {
    server.stop();
    rmSync(folder, { recursive: true });
  }
}

const middleOf = (times: number[]) => [...times].sort((a, b) => a - b)[times.length >> 1] ?? 0;

export async function benchmarkEditing(): Promise<void> {
  await benchmarkManifestEditing();
  await benchmarkRasaEditing();
}

async function benchmarkManifestEditing(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "capsift-bench-"));
  const [uri, text] = [pathToFileURL(join(folder, "capability.json")).href, unpack(folder)];
  const ours = await startServer(["dist/cli.cjs", "lsp"], uri, text);
  const peer = await startServer(["--import", "tsx", "bench/json-server.ts"], uri, text);
  try {
    const edits = [
      { name: "An edit that makes a mistake", digit: "x", mistakes: 1 },
      { name: "The edit that mends it", digit: "1", mistakes: 0 },
    ].map((edit) => ({ ...edit, ours: [] as number[], peer: [] as number[] }));
    for (let round = 0; round < WARM_UP + ROUNDS; round += 1) {
      for (const edit of edits) {
        edit.ours.push(await ours.timeEdit(edit.digit, edit.mistakes));
        edit.peer.push(await peer.timeEdit(edit.digit, edit.mistakes));
      }
    }
    const median = (times: number[]) => middleOf(times.slice(WARM_UP));
    printTable(
      `A manifest of ${(text.split("\n").length - 1).toLocaleString("en")} lines`,
      "vscode-json-languageservice",
      edits.map(({ name, ours, peer }) => ({ name, ours: median(ours), peer: median(peer), target: 1 })),
    );
  } finally {
    ours.stop();
    peer.stop();
    rmSync(folder, { recursive: true });
  }
}
