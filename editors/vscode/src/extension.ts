// Starts the bundled language server. Everything else is done there.

import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "capsift",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio },
    // By name and not by language, which other extensions claim. The server tells which of these are ours.
    { documentSelector: [{ scheme: "file", pattern: "**/*.{cursorrules,json,jsonc,md,mdc,toml,yaml,yml}" }] },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
