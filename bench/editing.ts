// From a keystroke to its diagnostics, with each server in a process of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection, Range, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { asText, capability } from "./documents.js";
import { printTable } from "./measure.js";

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
  async function timeEdit(digit: string, mistakes: number): Promise<number> {
    version += 1;
    const change = { textDocument: { uri, version }, contentChanges: [{ range: DIGIT, text: digit }] };
    const start = performance.now();
    assert.equal(await countAfter("didChange", change), mistakes);
    return performance.now() - start;
  }
  return { timeEdit, stop: () => stdin.end() };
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

export async function benchmarkEditing(): Promise<void> {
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
    const median = (times: number[]) => times.slice(WARM_UP).sort((a, b) => a - b)[ROUNDS >> 1] ?? 0;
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
