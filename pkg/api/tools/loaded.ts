// A list of tools in the engine, and its answers with pointers into what the caller gave.

import * as engine from "#tools";
import type { Diagnostic } from "../../engine/generated/types.js";
import { type Entry, type List, listIn, pointerOf } from "./layouts.js";
import { giveMemoryBack, Resident } from "./module.js";
import { PROVIDERS, type Provider } from "./types.js";

type Ask = (guard: engine.Guard, position: number, listing: string, attempt: number) => string | undefined;

export class LoadedTools {
  readonly list: List;
  readonly resident: Resident<engine.Guard>;
  /** Enough of any text for the engine to take it, or to see that it is too large. */
  readonly longest = engine.maxDocumentBytes() + 1;

  constructor(tools: unknown, assertFormats: boolean) {
    this.list = listIn(tools);
    this.resident = new Resident(() => {
      const guard = new engine.Guard(assertFormats);
      for (const { name, input, output } of this.list.entries) {
        const [inputText, outputText] = [input?.text.slice(0, this.longest), output?.text.slice(0, this.longest)];
        guard.add(name, inputText, input?.isJson ?? false, outputText, output?.isJson ?? false);
      }
      if (this.list.hasNextPage) guard.expectMore();
      return guard;
    });
  }

  /** What is wrong with the list as a whole. */
  review(providers: readonly Provider[]): Diagnostic[] {
    const found = read(this.resident.use((guard) => guard.reviewList(JSON.stringify(providers))));
    return found.map((one) => ({ ...withoutRanges(one), pointer: this.list.pointer + one.pointer }));
  }

  /** Each tool is asked of in a call of its own, so that one which is stopped does not touch the others. */
  ask(position: number, ask: Ask): string | undefined {
    const listing = JSON.stringify(this.list.entries[position]?.listing).replace(HALF, "$1\\ufffd");
    const answer = this.resident.use((guard, attempt) => ask(guard, position, listing, attempt));
    giveMemoryBack();
    return answer;
  }

  askEach(ask: Ask): Diagnostic[] {
    return this.list.entries.flatMap((entry, position) => placed(entry, read(this.ask(position, ask))));
  }
}

/** `JSON.stringify` escapes half of a character, and no other surrogate. Rust's strings cannot hold one. */
const HALF = /(?<!\\)((?:\\\\)*)\\ud[89a-f]\w\w/g;

export const read = (json: string | undefined): Diagnostic[] => (json === undefined ? [] : JSON.parse(json));

export function placed(entry: Entry, diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.map((one) => ({ ...withoutRanges(one), pointer: pointerOf(entry, one.pointer) }));
}

/** They would refer to a text that the caller never saw. */
export function withoutRanges({ range: _, fix: __, ...diagnostic }: Diagnostic): Diagnostic {
  for (const related of diagnostic.related ?? []) delete related.range;
  return diagnostic;
}

export function knownProvider(provider: unknown): Provider {
  const known = PROVIDERS.find((name) => name === provider);
  if (known) return known;
  throw new TypeError(`There is no provider ${JSON.stringify(provider)}. Use one of: ${PROVIDERS.join(", ")}.`);
}
