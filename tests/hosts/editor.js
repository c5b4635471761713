// An editor for the tests: it starts `capsift lsp`, and talks to it through Microsoft's protocol library.

import { spawn } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CLI, folderWith } from "../package/support.js";

export async function startEditor(t, files = {}, capabilities = {}) {
  const folder = folderWith(t, files);
  const server = spawn(process.execPath, [CLI, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  t.after(async () => {
    // Whatever is still on its way to the server arrives first.
    if (server.exitCode === null) await connection.sendRequest("shutdown");
    connection.dispose();
    server.kill();
  });

  /** All that the server has sent unasked. */
  const received = [];
  const events = new EventEmitter();
  const record = (method, params) => {
    received.push({ method, ...params });
    events.emit(params.uri ?? method, params);
    return null;
  };
  connection.onNotification(record);
  connection.onRequest(record);
  connection.listen();

  const rootUri = pathToFileURL(folder).href;
  await connection.sendRequest("initialize", { processId: process.pid, rootUri, capabilities });
  await connection.sendNotification("initialized", {});

  const open = (path, text) => new OpenFile(connection, events, join(folder, path), text);
  return { folder, server, connection, received, open };
}

class OpenFile {
  constructor(connection, events, path, text = readFileSync(path, "utf8")) {
    Object.assign(this, { connection, events, path, uri: pathToFileURL(path).href });
    this.document = TextDocument.create(this.uri, "plaintext", 1, text);
    this.notify("didOpen", { textDocument: { uri: this.uri, languageId: "plaintext", version: 1, text } });
  }

  get text() {
    return this.document.getText();
  }

  /** The next diagnostics that the server sends, unless they are of an older text. */
  async diagnostics() {
    for await (const [{ version, diagnostics }] of on(this.events, this.uri, { signal: AbortSignal.timeout(60_000) })) {
      if (version === undefined || version === this.document.version) return diagnostics;
    }
  }

  async codes() {
    return (await this.diagnostics()).map(({ code }) => code);
  }

  rangeOf(text) {
    const start = this.text.indexOf(text);
    if (start < 0) throw new Error(`${text} is not in ${this.text}`);
    return { start: this.document.positionAt(start), end: this.document.positionAt(start + text.length) };
  }

  /** Sends only what has changed, last edit first, as editors do. */
  apply(edits) {
    const contentChanges = edits.map(({ range, newText }) => ({ range, text: newText })).reverse();
    TextDocument.update(this.document, contentChanges, this.document.version + 1);
    this.notify("didChange", { textDocument: { uri: this.uri, version: this.document.version }, contentChanges });
    return this;
  }

  replace(old, newText) {
    return this.apply([{ range: this.rangeOf(old), newText }]);
  }

  save() {
    writeFileSync(this.path, this.text);
    return this.notify("didSave");
  }

  notify(method, params) {
    this.connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: this.uri }, ...params });
    return this;
  }

  ask(method, params) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri }, ...params });
  }

  hoverAt(text) {
    return this.ask("hover", { position: this.rangeOf(text).start });
  }

  completeAfter(text) {
    return this.ask("completion", { position: this.rangeOf(text).end });
  }

  actionsAt(text, only) {
    return this.ask("codeAction", { range: this.rangeOf(text), context: { diagnostics: [], only } });
  }
}
