// What is installed, against a lock of any kind. Nothing here writes.

import { homedir } from "node:os";
import { resolve } from "node:path";
import { newestVersion, skillsLockEntries } from "#engine";
import { validate } from "../../api/index.js";
import { runProject } from "../../api/project.js";
import { MANIFEST } from "../../api/verify.js";
import type { Change, Concern, LockedSkill, SkillsLockEntry } from "../../engine/generated/types.js";
import { DiskProject } from "../disk-project.js";
import { readNamed } from "../files.js";
import { refuseErrors } from "../json.js";
import { isKnownCopy } from "../skills/prove.js";
import { Store } from "../store/index.js";
import { choose, updateOf } from "./choose.js";
import { addUnlocked } from "./packages.js";
import { describeFinding, Pipeline } from "./pipeline.js";
import { LOCK, openLocked } from "./project.js";
import { entriesBeside } from "./skills-lock.js";
import { Supply } from "./supply.js";

export interface ProjectVerdict {
  /** True if all that the lock has is installed as it was locked, and nothing else is in its folders. */
  ok: boolean;
  /** How many capabilities the lock has. */
  capabilities: number;
  /** The names of its skills from git, if it has any. */
  lockedSkills?: string[];
  /**
   * `outdated` and `dropped` are as an install from another lock wrote them. `mode` has the wrong executable bit.
   * `untrue` is the lock itself, where it says other than its manifests or capabilities.json, as `detail` explains.
   */
  problems: { path: string; state: Change["state"] | "untrue" | "unsafe"; detail?: string }[];
}

/** Holds the lock to capabilities.json, each installed manifest to the lock, and each file to its manifest or its pin. It uses no network. */
export async function verifyProject(folder: string): Promise<ProjectVerdict> {
  const project = openLocked(folder);
  const supply = new Supply(project, undefined, { offline: true });
  const ids = [...project.pins.keys()];
  const pipeline = new Pipeline(project, "verify");
  const surveyed = await pipeline.run(async () => {
    const refusals = supply.localManifests().flatMap((manifest) => pipeline.engine.add(manifest, false) ?? []);
    for (const [name, pin] of project.skills)
      refusals.push(pipeline.engine.addSkill(name, JSON.stringify(pin), false) ?? "");
    for (const { name } of entriesBeside(project.root)) if (!project.skills.has(name)) pipeline.engine.leaveAlone(name);
    addUnlocked(pipeline.engine, project);
    const refusal = refusals.filter(Boolean).join("\n") || pipeline.survey();
    if (refusal) throw new Error(refusal);
    await pipeline.audit(pipeline.unaudited());
    return pipeline.plan();
  });

  const unknown = ids
    .filter((id) => !supply.localManifest(id))
    .map((id) => `${project.places.capabilities}/${id}/${MANIFEST}`);
  const states = new Map(surveyed.changes.map(({ path, state }) => [path, state]));
  const ofManifests = unknown.map((path) => {
    const state = states.get(path);
    return { path, state: state === undefined ? "missing" : state === "dropped" ? "outdated" : "edited" } as const;
  });
  // Without a manifest it is not known which of the files that were installed belong here.
  const isKnown = ({ path, state }: Change) =>
    !unknown.includes(path) && (unknown.length === 0 || (state !== "dropped" && state !== "extra"));
  // With no capabilities.json, as beside a capability, the lock is held only to its own manifests.
  const dependencies = project.source ? project.request.dependencies : Object.fromEntries(ids.map((id) => [id, "*"]));
  const resolve = () => choose({ ...project.request, dependencies }, supply, false, true);
  const settled =
    unknown.length > 0 ? undefined : updateOf(project).settle(await resolve(), project.source ? {} : undefined);
  const faults = [...(settled?.faults ?? []), ...(settled?.stop ? [settled.stop.explanation] : [])];
  const unsafe = (found: Concern) => {
    const base = project.skills.has(found.capability) ? project.places.skills[0] : project.places.capabilities;
    const path = `${base}/${found.capability}/${found.path}`;
    return { path, state: "unsafe", detail: describeFinding(path, found) } as const;
  };
  const problems = [
    ...faults.map((detail) => ({ path: LOCK, state: "untrue", detail }) as const),
    ...surveyed.findings.filter(({ severity }) => severity === "error").map(unsafe),
    ...ofManifests,
    ...surveyed.changes.filter(isKnown).map(({ path, state }) => ({ path, state })),
  ];
  return {
    ok: problems.length === 0,
    capabilities: ids.length,
    ...(project.skills.size > 0 && { lockedSkills: [...project.skills.keys()] }),
    problems,
  };
}

/** The same for a skills-lock.json, a .skill-lock.json or a skills.lock.json, which can say less. */
export function verifySkillsLock(path: string): LockedSkill[] {
  const [lock, location] = [readNamed(path), resolve(path)];
  const report = validate(lock, { path });
  refuseErrors(path, lock, report);
  if (report.kind !== "vercel-lock" && report.kind !== "skills-lock") throw new Error(`${path} is no lock of skills.`);
  const disk = new DiskProject({}, undefined);
  try {
    let skills = "[]";
    disk.project.supplyFile(location, lock);
    runProject(
      disk.project,
      (question) => disk.answer(question),
      () => {
        skills = disk.project.verifySkills(lock, location, homedir());
      },
    );
    const hashes = new Map<string, string>(
      JSON.parse(skillsLockEntries(lock)).map(({ key, hash }: SkillsLockEntry) => [key, hash]),
    );
    const store = new Store();
    return JSON.parse(skills).map((skill: LockedSkill) => {
      const hash = skill.state === "different" && hashes.get(skill.key);
      return hash && skill.folder && isKnownCopy(store, hash, skill.folder) ? { ...skill, state: "same" } : skill;
    });
  } finally {
    disk.project.free();
  }
}

export interface OutdatedCapability {
  id: string;
  locked: string;
  /** What `install --upgrade` would take. It is absent if nothing would then need it. */
  wanted?: string;
  /** The newest in the registry that is no prerelease. */
  latest?: string;
}

/** The locked capabilities for which the registry has something newer. */
export async function checkOutdatedProject(
  folder: string,
  { registry }: { registry?: string } = {},
): Promise<OutdatedCapability[]> {
  const project = openLocked(folder);
  if (project.pins.size + Object.keys(project.request.dependencies).length === 0) return [];
  const supply = new Supply(project, registry ?? project.registry, {});
  const upgraded = await choose(project.request, supply, true, false);
  if (!upgraded.ok) throw new Error(upgraded.explanation);
  const wanted = new Map(upgraded.packages.map(({ id, version }) => [id, version]));
  const outdated = [];
  for (const [id, { version: locked }] of project.pins) {
    const latest = newestVersion(
      JSON.stringify([locked, ...(await supply.manifestsOf(id)).map((manifest) => String(manifest?.version))]),
    );
    if ((wanted.get(id) ?? locked) !== locked || (latest ?? locked) !== locked)
      outdated.push({ id, locked, wanted: wanted.get(id), latest });
  }
  return outdated;
}
