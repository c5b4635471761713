// The peer of `capsift lsp`: VS Code's JSON service with the capability schema, behind the same protocol library.

import { readFileSync } from "node:fs";
import { getLanguageService } from "vscode-json-languageservice";
import { createConnection, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";

const service = getLanguageService({});
const schema = JSON.parse(readFileSync("schemas/capability.schema.json", "utf8"));
service.configure({ schemas: [{ uri: "capsift:capability", fileMatch: ["capability.json"], schema }] });

const connection = createConnection(process.stdin, process.stdout);
const documents = new TextDocuments(TextDocument);
connection.onInitialize(() => ({ capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental } }));
documents.onDidChangeContent(async ({ document }) => {
  const diagnostics = await service.doValidation(document, service.parseJSONDocument(document));
  connection.sendDiagnostics({ uri: document.uri, diagnostics });
});
documents.listen(connection);
connection.listen();
