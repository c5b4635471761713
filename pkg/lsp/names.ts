// Definitions, references and renaming, across a Rasa project. The definition of a path is its file.

import { dirname, relative, resolve } from "node:path";
import * as lsp from "vscode-languageserver";
import { Project } from "#engine";
import { toBytes } from "../api/boundary.js";
import type { Location, Question, Renaming, Uses } from "../engine/generated/types.js";
import { findConfig } from "../node/config.js";
import { DiskProject } from "../node/disk-project.js";
import { attempt } from "../node/files.js";
import { START } from "./convert.js";
import { type OpenDocuments, pathOf } from "./documents.js";

const MOST_FILES_NAMED = 5;
const BOM = [0xef, 0xbb, 0xbf];

export function serveNames(
  connection: lsp.Connection,
  documents: OpenDocuments,
  client: () => lsp.ClientCapabilities,
): void {
  const uriOf = (path: string) => documents.uriOf(path);
  const located = (places: Location[]) => places.map(({ path, range }) => ({ uri: uriOf(path), range }));
  const findUses = ({ textDocument, position: { line, character } }: lsp.TextDocumentPositionParams) =>
    ask<Uses>(documents, textDocument.uri, (project, text, options) =>
      project.findUses(text, line, character, options),
    );

  connection.onDefinition((request) => {
    const { line, character } = request.position;
    const link = documents
      .linksIn(request.textDocument.uri)
      .find(
        ({ range: { start, end } }) =>
          start.line === line && start.character <= character && character <= end.character,
      );
    return link ? [{ uri: link.target, range: START }] : located(findUses(request)?.definitions ?? []);
  });

  connection.onReferences((request) => {
    const { definitions = [], uses = [] } = findUses(request) ?? {};
    return located(request.context?.includeDeclaration ? [...definitions, ...uses] : uses);
  });

  connection.onPrepareRename((request) => {
    const found = findUses(request);
    return found?.definitions.length ? { range: found.range, placeholder: found.name } : null;
  });

  connection.onRenameRequest(({ textDocument, position: { line, character }, newName }) => {
    const renaming = ask<Renaming>(documents, textDocument.uri, (project, text, options) =>
      project.rename(text, line, character, options, newName),
    );
    if (!renaming) return null;
    const { refusal, edits, folder, review } = renaming;
    const { documentChanges, resourceOperations } = client().workspace?.workspaceEdit ?? {};
    if (refusal) throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, refusal);
    if (folder && !resourceOperations?.includes("rename")) {
      const cause = "A skill is known by the name of its folder, and this editor cannot rename a folder.";
      throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, cause);
    }
    if (review.length > 0) askToReview(connection, review, dirname(pathOf(textDocument.uri) ?? ""));

    const byPath = new Map<string, lsp.TextEdit[]>(edits.map(({ path }) => [path, []]));
    for (const { path, range, newText } of edits) byPath.get(path)?.push({ range, newText });
    if (!folder && !documentChanges) {
      return { changes: Object.fromEntries([...byPath].map(([path, own]) => [uriOf(path), own])) };
    }
    const changes = [...byPath].map(([path, own]) =>
      lsp.TextDocumentEdit.create({ uri: uriOf(path), version: documents.at(path)?.version ?? null }, own),
    );
    return {
      documentChanges: folder ? [...changes, lsp.RenameFile.create(uriOf(folder[0]), uriOf(folder[1]))] : changes,
    };
  });
}

/** Asks about a document among the files on disk. Edits apply to what is open, so its unsaved text counts. */
function ask<T>(
  documents: OpenDocuments,
  uri: string,
  question: (project: Project, text: Uint8Array, options: string) => string,
): T | null {
  const path = pathOf(uri);
  const source = path && documents.at(path)?.getText();
  if (!path || source === undefined || Project.rasaRootOf(path) === undefined) return null;
  const config = attempt(() => findConfig(dirname(path)));
  const disk = new DiskProject({}, config);
  const hasAnswered = () => {
    const questions: Question[] = JSON.parse(disk.project.questions());
    for (const one of questions) disk.answer(one);
    return questions.length > 0;
  };
  try {
    const options = disk.optionsUnder(config, path);
    for (const [other, text] of documents.texts()) disk.project.supplyFile(other, toBytes(text));
    disk.add(path, { source, options, isNamed: false });
    for (;;) {
      while (hasAnswered());
      const answer = question(disk.project, toBytes(source), JSON.stringify({ ...options, path }));
      if (!hasAnswered()) return JSON.parse(answer, (_, part) => withoutBom(part, disk, documents));
    }
  } finally {
    disk.project.free();
  }
}

/** The engine counts the byte order mark of a file on disk as a character, and an editor does not. */
function withoutBom(part: Partial<Location> | null, disk: DiskProject, documents: OpenDocuments): unknown {
  if (part?.path === undefined || part.range?.start.line !== 0 || documents.at(part.path)) return part;
  const bytes = toBytes(disk.sourceOf(resolve(part.path)) ?? "");
  if (BOM.every((byte, at) => bytes[at] === byte)) {
    for (const end of [part.range.start, part.range.end]) end.character = Math.max(0, end.character - 1);
  }
  return part;
}

/** An editor makes links of a message, so it gets only the plain characters of a path. */
function askToReview(connection: lsp.Connection, paths: string[], from: string): void {
  const names = paths.slice(0, MOST_FILES_NAMED).map((path) => relative(from, path).replace(/[^\w./\\ -]/g, "?"));
  if (paths.length > names.length) names.push(`${paths.length - names.length} more`);
  connection.sendNotification(lsp.ShowMessageNotification.type, {
    type: lsp.MessageType.Warning,
    message: `The old name may still be in ${names.join(", ")}. Change it there by hand.`,
  });
}
