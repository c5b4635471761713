// What of an input goes into a link: all that its result needs, and nothing that is out of sight.

import { ask } from "../engine/client.ts";
import { pack } from "../engine/delta.ts";
import type { Files, InputFile, Inputs, View } from "./inputs.ts";
import { encodeInput } from "./link.ts";
import { inputOf } from "./store.ts";

export interface Shared {
  link: string;
  /** Those of a folder. */
  files: InputFile[];
}

type Narrowed = Promise<{ input: Inputs[View]; files?: InputFile[] }>;

const NARROW: { [V in View]: (input: Inputs[V]) => Narrowed } = {
  async check(input) {
    if (input.openPath === null) return { input };
    const files = (await ask("filesChecked", { ...input, files: pack(input.files) })) as Files;
    return { input: { ...input, files, moves: undefined }, files };
  },
  resolve: async (input) => ({ input, files: input.registryFiles }),
  async merge(input) {
    const hidden =
      input.from === "sides"
        ? { marked: "", markedName: undefined }
        : { base: "", ours: "", theirs: "", baseName: undefined, oursName: undefined, theirsName: undefined };
    // A pick holds the entries that it is about, which may be from the other mode or from a text that is gone.
    const asked = (await ask("merge", input)).questions.flat();
    const choices = asked.flatMap(({ key, picked, about }): Inputs["merge"]["choices"] =>
      picked ? [[key, picked, about]] : [],
    );
    return { input: { ...input, ...hidden, choices } };
  },
  sift: async (input) => ({ input }),
  tools: async (input) => ({ input }),
};

export async function linkTo<V extends View>(view: V): Promise<Shared> {
  const { input, files = [] } = await NARROW[view](inputOf(view));
  return { link: new URL(`#${view}/${await encodeInput(input)}`, location.href).href, files };
}
