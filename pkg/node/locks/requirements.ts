// Two branches that each add a capability change neighbouring lines of capabilities.json too.

import { isDeepStrictEqual } from "node:util";
import { validate } from "../../api/index.js";
import { readNamed } from "../files.js";
import { rewritten } from "../install/project.js";
import { parseJson } from "../json.js";
import { writeFile } from "../write/index.js";

type Members = Record<string, unknown>;

/** Merges three files into `ours`. False, with nothing changed, if one is not valid or both change one key. */
export async function mergeRequirements(paths: [base: string, ours: string, theirs: string]): Promise<boolean> {
  const [base, ours, theirs] = paths.map(readNamed) as [Uint8Array, Uint8Array, Uint8Array];
  const read = (source: Uint8Array): Members | undefined =>
    validate(source, { kind: "requirements" }).valid ? parseJson(source, "") : undefined;
  // Git gives an empty base for a file that both have added.
  const [old, mine, other] = [base.length === 0 ? { dependencies: {} } : read(base), read(ours), read(theirs)];
  if (!old || !mine || !other) return false;
  const by = (part: (side: Members) => Members) => merged(part(old), part(mine), part(other));
  const [ranges, rest] = [by((side) => side.dependencies as Members), by((side) => ({ ...side, dependencies: 0 }))];
  if (!ranges || !rest) return false;
  const dependencies = Object.fromEntries(
    Object.entries(ranges)
      .filter(([, range]) => range !== undefined)
      .sort(),
  );
  await writeFile({ path: paths[1], content: rewritten(ours, { ...rest, dependencies }), over: ours });
  return true;
}

/** A key that is to go has the value `undefined`. */
function merged(base: Members, ours: Members, theirs: Members): Members | undefined {
  const result = { ...ours };
  for (const key of Object.keys({ ...base, ...theirs }).filter((key) => !isDeepStrictEqual(base[key], theirs[key]))) {
    if (![base, theirs].some((side) => isDeepStrictEqual(side[key], ours[key]))) return undefined;
    result[key] = theirs[key];
  }
  return result;
}
