// JavaScript's values as the JSON text that the engine reads.

/** A value as JSON, or the cause why it cannot be written as that. */
export interface Written {
  text: string;
  isJson: boolean;
}

/** Anything that came from a caller, to be looked into. */
// biome-ignore lint/suspicious/noExplicitAny: each use tests what it finds
export type Unchecked = any;

const AI_SDK_SCHEMA = Symbol.for("vercel.ai.schema");

export const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

/** Also for an object of another realm, such as a test runner's. */
export function isPlain(value: unknown): boolean {
  const prototype = isObject(value) ? Object.getPrototypeOf(value) : undefined;
  return prototype === null || (prototype !== undefined && Object.getPrototypeOf(prototype) === null);
}

export const refused = (text: string): Written => ({ text, isJson: false });

export function write(value: unknown): Written {
  try {
    const text: string | undefined = JSON.stringify(value);
    return text === undefined ? refused(`The value is ${typeof value}, and so not JSON`) : { text, isJson: true };
  } catch (error) {
    return refused(`The value is not JSON: ${causeOf(error)}`);
  }
}

/** Takes JSON Schema, or an object that gives one. Written as it is, any other would admit every call. */
export function writeSchema(given: unknown, side: "input" | "output"): Written {
  try {
    const schema = jsonSchemaOf(given, side);
    const written = write(schema);
    const place = written.isJson ? placeOfNonData(schema) : undefined;
    if (place === undefined) return written;
    return refused(`It has an object that is not JSON Schema${place && ` at ${place}`}. Convert it to that first`);
  } catch (error) {
    return refused(`It gives no JSON Schema: ${causeOf(error)}`);
  }
}

function jsonSchemaOf(given: Unchecked, side: "input" | "output"): unknown {
  if (!isObject(given) && typeof given !== "function") return given;
  if (given[AI_SDK_SCHEMA]) {
    const schema = given.jsonSchema;
    if (typeof schema?.then === "function") throw new Error("it is a promise, which must be awaited first");
    return schema;
  }
  const standard = given["~standard"];
  // The AI SDK's lazy schema is a function that returns one.
  if (!standard && typeof given === "function") {
    const made = given();
    return made?.[AI_SDK_SCHEMA] ? jsonSchemaOf(made, side) : given;
  }
  // What Zod's `toJSONSchema` returns is JSON Schema already, with a hidden "~standard".
  if (!standard || (isPlain(given) && !Object.keys(given).includes("~standard"))) return given;
  if (!standard.jsonSchema)
    throw new Error(`this schema of ${standard.vendor} cannot convert itself. Convert it first`);
  return standard.jsonSchema[side]({ target: "draft-2020-12" });
}

/** The pointer to the first function, or object of a class, such as a Zod schema among `properties`. */
function placeOfNonData(value: Unchecked): string | undefined {
  if (typeof value !== "object" || value === null) return typeof value === "function" ? "" : undefined;
  if (!Array.isArray(value) && !isPlain(value)) return typeof value.toISOString === "function" ? undefined : "";
  for (const key in value) {
    const place = typeof value[key] === "string" ? undefined : placeOfNonData(value[key]);
    if (place !== undefined) return `/${key}${place}`;
  }
  return undefined;
}

function causeOf(error: unknown): string {
  const cause = error instanceof RangeError ? "it is nested too deeply, or too large" : (error as Error)?.message;
  return String(cause).split("\n")[0] ?? "";
}
