// The lock of the `skills` CLI in a project, which may have our lock beside it.

import { join } from "node:path";
import { skillsLockEntries, withoutEntry } from "#engine";
import type { SkillPin, SkillsLockEntry } from "../../engine/generated/types.js";
import { attempt, readIfThere } from "../files.js";
import { withFolder } from "../skills/folder.js";
import { readSkillsLock } from "../skills/prove.js";
import type { Sources } from "../skills/sources.js";
import { entriesOf, gather, storedContents } from "../skills/stored.js";
import type { Write } from "../write/index.js";
import { SKILLS_LOCK } from "./project.js";

export function entriesIn(root: string): SkillsLockEntry[] {
  const lock = readIfThere(join(root, SKILLS_LOCK));
  if (!lock) throw new Error(`There is no ${SKILLS_LOCK} here.`);
  return readSkillsLock(join(root, SKILLS_LOCK), lock);
}

/** None if there is no such lock, or it cannot be read, since ours does not depend on it. */
export function entriesBeside(root: string): SkillsLockEntry[] {
  const lock = attempt(() => readIfThere(join(root, SKILLS_LOCK)));
  return lock ? JSON.parse(skillsLockEntries(lock)).filter(({ name }: SkillsLockEntry) => name) : [];
}

/** The entries whose hashes do not name the files that our lock pins. */
export async function disagreeing(
  sources: Sources,
  entries: SkillsLockEntry[],
  pins: Map<string, SkillPin>,
  bases: string[],
): Promise<SkillsLockEntry[]> {
  const shared = [...pins].filter(([name]) => entries.some((entry) => entry.name === name));
  await gather(sources, shared, bases);
  return withFolder(storedContents(sources), async (folder) => {
    const others = [];
    for (const entry of entries) {
      const pin = pins.get(entry.name);
      if (pin && (await folder.set(entriesOf(pin))) && !folder.compare(entry.hash)) others.push(entry);
    }
    return others;
  });
}

/** A skill that is removed leaves this lock too, or the next install would bring it back. */
export function withoutEntries(root: string, names: string[]): Write[] {
  const path = join(root, SKILLS_LOCK);
  const over = names.length > 0 ? readIfThere(path) : null;
  const old = Buffer.from(over ?? []).toString();
  const content = names.reduce((text, name) => withoutEntry(text, name) ?? text, old);
  return content === old ? [] : [{ path, content, over }];
}
