// Hover and completion, both answered by the engine.

import { autocompletion, type Completion, type CompletionContext, pickedCompletion } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Completion as EngineCompletion, Kind, Options } from "capsift/slim";
import { ask } from "../engine/client.ts";
import { pack } from "../engine/delta.ts";
import { FORMATS } from "../formats.ts";
import type { Files } from "../state/inputs.ts";
import { toPosition, toSpan } from "./positions.ts";
import { proseElement } from "./prose.ts";

export interface Assisted {
  options: Options;
  /** The kind whose smallest file an empty editor offers. Without one, it offers them all. */
  templateOf?: Kind | null;
  /** The folder that the text is a file of. */
  files?: Files;
}

export function assist(assisted: () => Assisted | undefined): Extension {
  const surroundings = () => {
    const { options, files } = assisted() ?? {};
    return [options, files && pack(files)] as const;
  };

  async function describe({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
    const found = await ask("hover", doc.toString(), toPosition(doc, offset), ...surroundings());
    if (!found) return null;
    const dom = element("div", "cm-description", "");
    dom.append(element("strong", "", found.label), " ", found.detail, proseElement("p", found.documentation));
    const { from, to } = toSpan(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom }) };
  }

  async function suggest(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/[\w"@.$/:-]/)) return null;
    const { doc } = context.state;
    if (assisted() && doc.toString().trim() === "") {
      const wanted = assisted()?.templateOf;
      const formats = FORMATS.filter(({ kind }) => !wanted || kind === wanted);
      return {
        from: 0,
        options: formats.map(({ title, text }) => ({ label: title, detail: "template", apply: text })),
        filter: false,
      };
    }
    const found = await ask("complete", doc.toString(), toPosition(doc, context.pos), ...surroundings());
    if (!found[0]) return null;
    // Labels have no quotes, so one that is typed must not count in the matching.
    const { from } = toSpan(doc, found[0].edit.range);
    const start = from < context.pos && doc.sliceString(from, from + 1) === '"' ? from + 1 : from;
    return { from: start, options: found.map((completion, rank) => toOption(doc, completion, rank)) };
  }

  return [hoverTooltip(describe, { hideOnChange: true }), autocompletion({ override: [suggest], icons: false })];
}

function toOption(
  doc: Text,
  { label, detail, documentation, edit, caret }: EngineCompletion,
  rank: number,
): Completion {
  const { from, to } = toSpan(doc, edit.range);
  return {
    label,
    detail,
    info: documentation ? () => proseElement("div", documentation) : undefined,
    sortText: String(rank).padStart(5, "0"),
    apply(view, option) {
      // The list stays open while more of the word is typed.
      const typedSince = view.state.doc.length - doc.length;
      view.dispatch({
        changes: { from, to: to + typedSince, insert: edit.newText },
        selection: { anchor: from + caret },
        annotations: pickedCompletion.of(option),
        userEvent: "input.complete",
      });
    },
  };
}

function element(tag: string, className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}
