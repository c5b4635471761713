import type { EditorView } from "@codemirror/view";
import type { Kind, Report } from "capsift/slim";
import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import type { Language } from "../../editor/basics.ts";
import { Editor } from "../../editor/Editor.tsx";
import { SaveButtons } from "../../files/SaveButtons.tsx";
import type { InputFile, Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { Checkbox, Select } from "../../ui/fields.tsx";
import { KIND_NAMES } from "./kinds.ts";

export interface DocumentProps {
  input: Inputs["check"];
  /** On the file in the editor. */
  report: Report | undefined;
  isCurrent: boolean;
  editor: RefObject<EditorView | null>;
}

export function Document({ input, report, isCurrent, editor }: DocumentProps) {
  const { files, openPath, kind, strict } = input;
  const isFolder = openPath !== null;
  const file = isFolder ? (files.find(({ path }) => path === openPath) ?? { path: openPath }) : files[0];

  function change(fields: Partial<InputFile>) {
    edit("check", { files: files.map((other) => (other === file ? { ...file, ...fields } : other)) as typeof files });
  }

  const typedPath = useRef<string | null>(null);
  function changePath(path: string) {
    typedPath.current = path;
    change({ path });
  }

  /** The name that came with a document would misjudge the kind of another that is pasted over it. */
  function changeText(text: string, isFresh: boolean) {
    change(isFresh && !isFolder && file.path !== typedPath.current ? { text, path: "" } : { text });
  }

  const detected = kind === null && report?.kind ? `${KIND_NAMES[report.kind]} (detected)` : "Detect";
  const texts = files.map(({ path, text = "" }) => [path, text]);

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
          onInput={(event) => changePath(event.currentTarget.value)}
        />
        {!isFolder && (
          <Select
            label="Kind"
            value={kind ?? ""}
            options={{ "": detected, ...KIND_NAMES } as Record<string, string>}
            onChange={(kind) => edit("check", { kind: kind || null })}
          />
        )}
        <Checkbox label="Strict" value={strict} onChange={(strict) => edit("check", { strict })} />
        {file.text !== undefined && (
          <div class="save">
            <SaveButtons name={file.path.split("/").at(-1) || "document.txt"} text={file.text} />
          </div>
        )}
      </header>
      {file.text === undefined ? (
        <p class="splash">This cannot be shown as text.</p>
      ) : (
        <Editor
          key={openPath}
          label="Document"
          text={file.text}
          onChange={changeText}
          language={languageOf(file.path, file.text)}
          hint="Paste a SKILL.md, a capability.json, an agent spec or a lock."
          diagnostics={isCurrent ? (file.text ? (report?.diagnostics ?? []) : []) : undefined}
          assistOptions={{
            path: file.path || undefined,
            kind: (kind as Kind) ?? undefined,
            files: isFolder ? Object.fromEntries(texts) : undefined,
          }}
          viewRef={editor}
        />
      )}
    </section>
  );
}

/** For the colours alone. */
function languageOf(path: string, text: string): Language {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  return /\.md$/i.test(path) || /^\s*---/.test(text) ? "markdown" : "json";
}
