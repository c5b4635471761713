// Starts the bundled language server. Everything else is done there.

import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "capsift",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio },
    // A skill may hold a file of any name. The server tells which are ours.
    { documentSelector: [{ scheme: "file" }] },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
