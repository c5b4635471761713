// CodeMirror holds lines without their ends. This keeps the text as it really is beside them, so that an edit changes
// no line end but those that it touches, and a pasted file keeps its own.

import { invertedEffects } from "@codemirror/commands";
import { type ChangeSet, StateEffect, StateField, type Text, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const LINE_END = /\r\n?|\n/g;
/** Each keystroke asks whether the rest is blank, which must not copy a large text. */
const MOST_BLANKS = 1000;

/** Goes with changes that lead to exactly this text. */
export const setSource = StateEffect.define<string>();

/** The last paste, before CodeMirror split it into lines. */
let pasted = "";

export const source = StateField.define<string>({
  create: (state) => state.doc.toString(),
  update(text, transaction) {
    // Of the edits that one undo takes back, the earliest comes last.
    const given = transaction.effects.findLast((effect) => effect.is(setSource));
    if (given) return given.value as string;
    if (!transaction.docChanged) return text;
    const { newDoc, startState, changes } = transaction;
    if (transaction.isUserEvent("input.paste") && pasted.replace(LINE_END, "\n") === newDoc.toString()) return pasted;
    return text.includes("\r") ? applyTo(text, startState.doc, changes) : newDoc.toString();
  },
  provide: (field) => [
    EditorView.clipboardInputFilter.of((text) => {
      pasted = text;
      return text;
    }),
    invertedEffects.of(({ docChanged, startState, state }) => {
      const [before, after] = [startState.field(field), state.field(field)];
      return docChanged && (before.includes("\r") || after.includes("\r")) ? [setSource.of(before)] : [];
    }),
  ],
});

/** A new line ends as the one in which it is made. */
function applyTo(text: string, doc: Text, changes: ChangeSet): string {
  const ends = [...text.matchAll(LINE_END)];
  const offsetOf = (position: number) => {
    const line = doc.lineAt(position);
    const before = ends[line.number - 2];
    return (before ? before.index + before[0].length : 0) + position - line.from;
  };
  let [result, done] = ["", 0];
  changes.iterChanges((from, to, _, __, inserted) => {
    const end = (ends[doc.lineAt(from).number - 1] ?? ends.at(-1))?.[0];
    result += text.slice(done, offsetOf(from)) + inserted.sliceString(0, undefined, end);
    done = offsetOf(to);
  });
  result += text.slice(done);
  // A lone CR that comes to stand before an LF would make one line end of two.
  const after = changes.apply(doc);
  return /\r(?!\n)/.test(text) && result.split(LINE_END).length !== after.lines ? after.toString() : result;
}

/** Whether someone has put another text in the place of all that was there, but for blank space. */
export function replacesAll(transaction: Transaction): boolean {
  const { doc } = transaction.startState;
  const isBlank = (from: number, to: number) => to - from < MOST_BLANKS && doc.sliceString(from, to).trim() === "";
  if (isBlank(0, doc.length)) return false;
  let isWhole = transaction.isUserEvent("input") || transaction.isUserEvent("delete");
  transaction.changes.iterGaps((from, _, length) => {
    isWhole &&= isBlank(from, from + length);
  });
  return isWhole;
}
