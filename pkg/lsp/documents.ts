// The documents that the editor has open, and their diagnostics.

import { basename, dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Connection, MessageType, ShowMessageNotification, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { isDefinition } from "#engine";
import type { Kind, Range } from "../engine/generated/types.js";
import { CONFIG_NAME } from "../node/config.js";
import { isWithin } from "../node/folders/walk.js";
import { KeptProjects } from "../node/kept-projects.js";
import { type Assistant, assistantIn, type PlacedFile, withPlacedFile } from "../node/placed-file.js";
import { toDiagnostic } from "./convert.js";

/** A build or a checkout changes files in bursts. */
const SETTLING_MS = 100;
/** A check that is quicker than this follows each keystroke. After a slower one, keystrokes are gathered. */
const UNNOTICED_MS = 20;

export class OpenDocuments {
  private readonly documents = new TextDocuments(TextDocument);
  /** Those that were ours when last checked. */
  private readonly ours = new Map<string, { kind: Kind | null; dependsOn: PlacedFile["dependsOn"] }>();
  private readonly projects = new KeptProjects();
  private readonly stale = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private lastCheckMs = 0;
  private hasWarnedOfConfig = false;

  constructor(private readonly connection: Connection) {
    this.documents.onDidChangeContent(({ document }) => {
      if (this.lastCheckMs < UNNOTICED_MS) this.check(document.uri);
      else this.checkSoon([document.uri], this.lastCheckMs);
    });
    this.documents.onDidSave(({ document }) => this.noteChanges([document.uri]));
    this.documents.onDidClose(({ document }) => {
      this.check(document.uri);
      this.projects.keepOnlyFor([...this.texts()].map(([path]) => path));
    });
    this.documents.listen(connection);
  }

  /** Checks again the documents that files with these addresses bear on. */
  noteChanges(uris: string[]): void {
    const changes = uris.flatMap((uri) => pathOf(uri) ?? []);
    this.projects.noteChanges(changes);
    const configured = changes.filter((path) => basename(path) === CONFIG_NAME).map(dirname);
    const isStale = (uri: string) => {
      const [path = "", known] = [pathOf(uri), this.ours.get(uri)];
      const bearsOn = known?.dependsOn ?? ((changed) => mayMakeOurs(changed, path));
      return (
        configured.some((folder) => isWithin(path, folder)) || changes.some((other) => other === path || bearsOn(other))
      );
    };
    this.checkSoon(this.documents.keys().filter(isStale), SETTLING_MS);
  }

  /** An editor may spell the address of a path in its own way. */
  at(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => pathOf(uri) === resolve(path));
  }

  uriOf(path: string): string {
    return this.at(path)?.uri ?? pathToFileURL(path).href;
  }

  /** Those that are files, by their paths. */
  *texts(): Generator<[path: string, text: string]> {
    for (const document of this.documents.all()) {
      const path = pathOf(document.uri);
      if (path) yield [path, document.getText()];
    }
  }

  withFile<T>(uri: string, use: (file: PlacedFile, document: TextDocument) => T): T | undefined {
    const [document, path] = [this.documents.get(uri), pathOf(uri)];
    if (!document || !path) return undefined;
    const text = { path, source: document.getText(), kept: this.projects };
    const useIf = (suits: (file: PlacedFile) => boolean, kind?: Kind) =>
      withPlacedFile({ ...text, kind }, (file) => (suits(file) ? { result: use(file, document) } : undefined));
    const kind = this.ours.get(uri)?.kind;
    // Half-typed JSON can hide the keys that told its kind.
    const withKind = kind ? (useIf(({ report }) => report.kind !== null) ?? useIf(isUnreadable, kind)) : undefined;
    return (withKind ?? useIf(() => true))?.result;
  }

  /** In a project that is kept, an answer does not wait for a check of the newest text. */
  assist<T>(uri: string, use: (assistant: Assistant) => T): T | undefined {
    const [source, path, known] = [this.documents.get(uri)?.getText(), pathOf(uri), this.ours.get(uri)];
    const project = known && path ? this.projects.of(path) : undefined;
    if (!project || !path || source === undefined) return this.withFile(uri, use);
    const { disk, config } = project;
    return use(assistantIn(disk, source, { ...disk.optionsUnder(config, path), path, kind: known?.kind ?? undefined }));
  }

  linksIn(uri: string): { range: Range; target: string }[] {
    const links = this.assist(uri, (file) => file.links()) ?? [];
    return links.map(({ range, path }) => ({ range, target: this.uriOf(path) }));
  }

  private checkSoon(uris: string[], delayMs: number): void {
    for (const uri of uris) this.stale.add(uri);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const uri of this.stale) this.check(uri);
    }, delayMs);
  }

  private check(uri: string): void {
    this.stale.delete(uri);
    const start = performance.now();
    const file = this.withFile(uri, (placed, { version }) => ({ ...placed, version }));
    this.lastCheckMs = performance.now() - start;

    const wasOurs = this.ours.delete(uri);
    if (file) this.ours.set(uri, { kind: file.report.kind, dependsOn: file.dependsOn });
    if (file || wasOurs) {
      const diagnostics = file?.report.diagnostics.map((diagnostic) => toDiagnostic(diagnostic, uri)) ?? [];
      this.connection.sendDiagnostics({ uri, version: file?.version, diagnostics });
    }
    if (file?.configError && !this.hasWarnedOfConfig) this.warnOfConfig(file.configError);
  }

  /** An editor makes links of a message, so text from the file goes only to the log. */
  private warnOfConfig(error: Error): void {
    this.hasWarnedOfConfig = true;
    this.connection.console.warn(error.message);
    this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: "capsift.config.json cannot be used, so capsift checks with its defaults. Open it to see why.",
    });
  }
}

/** A file becomes ours when a skill appears around it, and a YAML file when more of a Rasa project appears near it. */
function mayMakeOurs(changed: string, path: string): boolean {
  if (isDefinition(basename(changed)) && isWithin(path, dirname(changed))) return true;
  return path.endsWith(".yml") && /(skill\.md|\.yml)$/.test(changed);
}

function isUnreadable({ report }: PlacedFile): boolean {
  return report.diagnostics.some(({ code, severity }) => severity === "error" && code.startsWith("json/"));
}

/** Nothing for a document that is no file here, such as the old side of a diff. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}
