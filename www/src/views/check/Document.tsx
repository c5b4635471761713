import type { EditorView } from "@codemirror/view";
import config from "capsift/schemas/config.schema.json";
import type { Kind, Report, SkillHost } from "capsift/slim";
import { RotateCcw, Trash2 } from "lucide-preact";
import type { RefObject } from "preact";
import type { Language } from "../../editor/basics.ts";
import { Editor } from "../../editor/Editor.tsx";
import type { CheckAnswer } from "../../engine/jobs/check.ts";
import { contentsOf, nameOf } from "../../files/paths.ts";
import { SaveButtons } from "../../files/SaveButtons.tsx";
import { fileNameOf, formatOf, KIND_NAMES } from "../../formats.ts";
import { edit } from "../../state/store.ts";
import type { Work } from "../../state/work.ts";
import { Button } from "../../ui/Button.tsx";
import { Checkbox, Select } from "../../ui/fields.tsx";
import { changeInFolder, changeLoneText, nameLoneFile, remove, revert } from "./editing.ts";
import { MoveFile } from "./MoveFile.tsx";

const HOSTS: Record<string, string> = {
  "": "By its folder",
  ...Object.fromEntries(config.properties.hosts.items.enum.map((host) => [host, host])),
};

export interface DocumentProps {
  work: Work<"check">;
  /** On the file in the editor. */
  report: Report | undefined;
  isCurrent: boolean;
  editor: RefObject<EditorView | null>;
}

export function Document({ work, report, isCurrent, editor, answer }: DocumentProps & { answer?: CheckAnswer }) {
  const { files, openPath, kind, strict, host } = work.input;
  const isFolder = openPath !== null;
  const file = isFolder ? (files.find(({ path }) => path === openPath) ?? { path: openPath }) : files[0];
  const told = kind === null && report?.kind && file.text?.trim() !== "" ? KIND_NAMES[report.kind] : undefined;
  const language = languageOf(file.path || formatOf(report?.kind)?.path || "", file.text ?? "");
  const name = nameOf(file.path) || fileNameOf(report?.kind) || (language === "json" ? "document.json" : "document.md");
  const inside = isFolder ? contentsOf(files, file.path) : undefined;

  return (
    <section class="panel document" aria-label="File">
      <header>
        <input
          class="path"
          aria-label="File name"
          placeholder="File name (optional)"
          spellcheck={false}
          readOnly={isFolder}
          value={file.path}
          onInput={(event) => nameLoneFile(event.currentTarget.value)}
        />
        <div class="save">
          {typeof file.original === "string" && (
            <Button icon={RotateCcw} label="Revert this file" isCompact onClick={() => revert(file)} />
          )}
          {isFolder && <MoveFile files={files} path={file.path} />}
          {isFolder && !inside && (
            <Button icon={Trash2} label="Remove this file" isCompact onClick={() => remove(file)} />
          )}
          {file.text !== undefined && <SaveButtons name={name} text={file.text} />}
        </div>
      </header>
      <div class="settings">
        {!isFolder && (
          <Select
            label="Kind"
            value={kind ?? ""}
            options={
              {
                "": told ? `${told} (${answer?.guesses ? "a guess" : "detected"})` : "Detect",
                ...KIND_NAMES,
              } as Record<string, string>
            }
            onChange={(kind) => edit("check", { kind: kind || null })}
          />
        )}
        <Select
          label="Host"
          value={host ?? ""}
          options={HOSTS}
          onChange={(host) => edit("check", { host: host || null })}
        />
        <Checkbox label="Strict" value={strict} onChange={(strict) => edit("check", { strict })} />
      </div>
      {file.text === undefined ? (
        <p class="splash">{inside ? `This is a folder, with ${inside}.` : "This cannot be shown as text."}</p>
      ) : (
        <Editor
          label="Document"
          text={file.text}
          lineage={work.lineage}
          part={openPath ?? ""}
          onChange={isFolder ? (text, isFresh) => changeInFolder(file.path, text, isFresh) : changeLoneText}
          language={language}
          hint={isFolder ? "This file is empty." : "Paste a SKILL.md, a plugin.json, a capability.json or a lock."}
          diagnostics={isCurrent ? (file.text.trim() ? (report?.diagnostics ?? []) : []) : undefined}
          assisted={{
            options: {
              path: file.path || undefined,
              kind: (kind as Kind) ?? answer?.options?.kind,
              hosts: host === null ? undefined : [host as SkillHost],
            },
            templateOf: (kind as Kind) ?? (file.path ? report?.kind : undefined),
            files: isFolder ? files : undefined,
          }}
          viewRef={editor}
        />
      )}
    </section>
  );
}

/** For the colours, and the name of a download. */
function languageOf(path: string, text: string): Language {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  if (/\.mdc?$/i.test(path) || /^\s*---/.test(text)) return "markdown";
  return path === "" || /\.jsonc?$/i.test(path) ? "json" : "text";
}
