// What each view is given. Share links store these shapes, so a change that old links would not pass needs a new
// link version.

import * as v from "valibot";

const InputFile = v.object({
  path: v.string(),
  /** Absent if the file cannot be read as text, or if only its name matters. */
  text: v.optional(v.string()),
  /** The bytes of a file that cannot be read as text. */
  base64: v.optional(v.pipe(v.string(), v.base64())),
});

export const Inputs = v.object({
  check: v.object({
    files: v.tupleWithRest([InputFile], InputFile),
    /** Null for a lone file. For a folder, the path in the editor. */
    openPath: v.nullable(v.string()),
    kind: v.nullable(v.string()),
    strict: v.boolean(),
  }),
  resolve: v.object({ requirements: v.string(), host: v.string(), registry: v.string(), lock: v.string() }),
  merge: v.object({
    from: v.picklist(["sides", "markers"]),
    base: v.string(),
    ours: v.string(),
    theirs: v.string(),
    marked: v.string(),
    strategy: v.picklist(["auto", "strict", "ours", "theirs"]),
    choices: v.array(v.tuple([v.string(), v.picklist(["ours", "theirs"])])),
  }),
  sift: v.object({
    reply: v.string(),
    budgetTokens: v.nullable(v.number()),
    minTrust: v.nullable(v.number()),
    verifiedOnly: v.boolean(),
    types: v.array(v.string()),
    host: v.nullable(v.string()),
  }),
});

export type InputFile = v.InferOutput<typeof InputFile>;
export type Inputs = v.InferOutput<typeof Inputs>;
export type View = keyof Inputs;

export function isView(name: string): name is View {
  return Object.hasOwn(Inputs.entries, name);
}
