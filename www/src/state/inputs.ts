// What each view is given. Share links and saved work store these shapes, and people keep both, so a new field needs a
// default and an old form must still pass.

import * as v from "valibot";

const InputFile = v.object({
  /** With a final slash, a folder of which the page does not have every file. */
  path: v.string(),
  /** Absent if the file cannot be read as text, or if only its name matters. */
  text: v.optional(v.string()),
  /** The bytes of a file that cannot be read as text. */
  base64: v.optional(v.pipe(v.string(), v.base64())),
  /** Only on a file of a folder that has been changed: its text as it was opened, or null if it was added. */
  original: v.optional(v.nullable(v.string())),
});

/** A number as it was typed. Format 1 has the number itself, or null. */
const Typed = v.pipe(
  v.union([v.string(), v.number(), v.null()]),
  v.transform((value) => String(value ?? "")),
);

/** The key of a conflict, a side, and what the conflict was. Format 1 does not have the last. */
const Choice = v.tuple([v.string(), v.picklist(["ours", "theirs"]), v.nullish(v.string())]);

/** A path in a folder, and where it was moved, or null if it was removed. */
const Move = v.tuple([v.string(), v.nullable(v.string())]);

export const Inputs = v.object({
  check: v.object({
    files: v.tupleWithRest([InputFile], InputFile),
    /** Null for a lone file. For a folder, the path in the editor. */
    openPath: v.nullable(v.string()),
    kind: v.nullable(v.string()),
    strict: v.boolean(),
    host: v.optional(v.nullable(v.string()), null),
    /** Whether the user typed the name of a lone file. */
    isNamed: v.optional(v.boolean()),
    /** What a zip of the changed files cannot do to the folder on disk, in its order. */
    moves: v.optional(v.array(Move)),
  }),
  resolve: v.object({
    requirements: v.string(),
    /** Of the file that the requirements came from, since a name can tell its kind. */
    name: v.optional(v.string(), ""),
    host: v.string(),
    registry: v.string(),
    /** If there are any, they are the registry. */
    registryFiles: v.optional(v.array(InputFile), []),
    lock: v.string(),
    upgrade: v.optional(v.union([v.literal(true), v.array(v.string())]), []),
  }),
  merge: v.object({
    from: v.picklist(["sides", "markers"]),
    base: v.string(),
    ours: v.string(),
    theirs: v.string(),
    marked: v.string(),
    strategy: v.picklist(["auto", "strict", "ours", "theirs"]),
    choices: v.array(Choice),
    /** Of the files that the texts came from. */
    baseName: v.optional(v.string()),
    oursName: v.optional(v.string()),
    theirsName: v.optional(v.string()),
    markedName: v.optional(v.string()),
  }),
  sift: v.object({
    reply: v.string(),
    budgetTokens: Typed,
    minTrust: Typed,
    verifiedOnly: v.boolean(),
    types: v.array(v.string()),
    host: v.nullable(v.string()),
  }),
  tools: v.object({ tools: v.string(), name: v.string(), call: v.string(), provider: v.optional(v.string()) }),
});

export type InputFile = v.InferOutput<typeof InputFile>;
export type Move = v.InferOutput<typeof Move>;
export type Choice = v.InferOutput<typeof Choice>;
export type Inputs = v.InferOutput<typeof Inputs>;
export type View = keyof Inputs;
export type Files = Inputs["check"]["files"];

export const VIEW_IDS = Object.keys(Inputs.entries) as View[];

export function isView(name: string): name is View {
  return Object.hasOwn(Inputs.entries, name);
}

export function parseInput<V extends View>(view: V, stored: unknown): Inputs[V] {
  return v.parse(Inputs.entries[view], stored) as Inputs[V];
}
