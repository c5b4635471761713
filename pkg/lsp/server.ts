// Routes an editor's messages to the engine.

import {
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { codeActions, FIX_ALL } from "./actions.js";
import { toCompletionItem, toHover } from "./convert.js";
import { OpenDocuments } from "./documents.js";
import { serveNames } from "./names.js";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: ['"', "@", ".", "/"] },
  documentLinkProvider: {},
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
};

export function serve(connection: Connection): void {
  const documents = new OpenDocuments(connection);
  let client: ClientCapabilities = {};

  connection.onInitialize(({ capabilities }) => {
    client = capabilities;
    const renameProvider = client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true;
    return { capabilities: { ...CAPABILITIES, renameProvider }, serverInfo: { name: "capsift" } };
  });

  connection.onInitialized(() => {
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    // A capability may list any file, so coming and going matter for all of them.
    const watchers = [{ globPattern: "**/*" }];
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers })
      .catch((error) => connection.console.warn(`Files are not watched: ${error}`));
  });
  connection.onDidChangeWatchedFiles(({ changes }) => documents.noteChanges(changes.map(({ uri }) => uri)));

  connection.onHover(({ textDocument, position }) => {
    const hover = documents.assist(textDocument.uri, (file) => file.hover(position));
    return hover ? toHover(hover) : null;
  });

  connection.onCompletion(({ textDocument, position }) => {
    const takesSnippets = client.textDocument?.completion?.completionItem?.snippetSupport === true;
    const completions = documents.assist(textDocument.uri, (file) => file.complete(position)) ?? [];
    return completions.map((completion, rank) => toCompletionItem(completion, rank, takesSnippets));
  });

  connection.onDocumentLinks(({ textDocument }) => documents.linksIn(textDocument.uri));

  connection.onCodeAction(
    (request) => documents.withFile(request.textDocument.uri, (file, text) => codeActions(file, text, request)) ?? [],
  );

  serveNames(connection, documents, () => client);

  connection.listen();
}
