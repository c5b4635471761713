// What belongs to a text, and must not outlive it when another text takes its place.

import type { Inputs, View } from "./inputs.ts";
import { overwrite, workIn } from "./store.ts";

interface Belongings<V extends View> {
  /** These go whoever set them. */
  always?: Partial<Inputs[V]>;
  /** These go if they are still an example's, which would otherwise shape the result for someone's own file. */
  borrowed?: Partial<Inputs[V]>;
}

const side = (name: keyof Inputs["merge"]): Belongings<"merge"> => ({
  always: { choices: [], [name]: undefined },
  borrowed: { base: "", ours: "", theirs: "" },
});

const BELONGINGS: { [V in View]: { [Field in keyof Inputs[V]]?: Belongings<V> } } = {
  check: {},
  resolve: {
    requirements: { always: { name: "", upgrade: [] }, borrowed: { host: "", lock: "" } },
    registry: { always: { registryFiles: [] } },
    lock: { always: { upgrade: [] } },
  },
  merge: {
    base: side("baseName"),
    ours: side("oursName"),
    theirs: side("theirsName"),
    marked: { always: { choices: [], markedName: undefined } },
  },
  sift: { reply: { borrowed: { budgetTokens: "", minTrust: "", verifiedOnly: false, types: [], host: null } } },
  tools: { tools: { borrowed: { call: "" } } },
};

/** Puts a wholly new text in a field. `besides` has what comes with it. */
export function replaceText<V extends View>(
  view: V,
  field: keyof Inputs[V],
  text: string,
  besides: Partial<Inputs[V]> = {},
  message?: string,
): void {
  const { input, borrowed } = workIn(view);
  const belongings: Belongings<V> = BELONGINGS[view][field] ?? {};
  const leftovers = Object.entries(belongings.borrowed ?? {}).filter(
    ([other, blank]) =>
      other !== field && borrowed.includes(other) && String(input[other as keyof Inputs[V]]) !== String(blank),
  );
  const said = [message, leftovers.length > 0 && "The rest of the example was cleared."].filter(Boolean).join(" ");
  overwrite(view, { ...Object.fromEntries(leftovers), [field]: text, ...belongings.always, ...besides }, said);
}
