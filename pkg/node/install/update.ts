// What capabilities.json and its lock are to become, and so which packages the project is to have.

import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Installation, refuseUnread, withoutCredentials } from "#engine";
import type { SkillPin } from "../../engine/generated/types.js";
import type { Sources } from "../skills/sources.js";
import type { Write } from "../write/index.js";
import type { Proposal } from "./carry-out.js";
import { choose, updateOf } from "./choose.js";
import { addPackages, addUnlocked, fetchFrom } from "./packages.js";
import { emptyPlan, type InstallProjectOptions, type Stop } from "./plan.js";
import { LOCK, type ProjectFiles, REQUIREMENTS, SKILLS_LOCK } from "./project.js";
import { type Restored, restore } from "./restore.js";
import { type Additions, addSkills, grantsOf, pinSkills } from "./skills.js";
import { disagreeing, entriesBeside, withoutEntries } from "./skills-lock.js";
import { Supply } from "./supply.js";

export async function proposeUpdate(
  project: ProjectFiles,
  sources: Sources,
  additions: Additions,
  options: InstallProjectOptions,
): Promise<Proposal> {
  const { root } = project;
  const { frozen = false, remove, upgrade, registry, hosts } = options;
  const plan = { ...emptyPlan(), unproven: additions.unproven };
  if (additions.stop) return { plan, stop: additions.stop };

  const supply = new Supply(project, registry ?? project.registry, sources.options, sources.store);
  const wishes = {
    add: options.skills ? undefined : options.add,
    skills: additions.wanted,
    remove,
    upgrade,
    frozen,
    hosts,
  };
  const update = updateOf(project, { ...wishes, registry: registry && fromRoot(root, registry) });
  const solution = await choose(
    { ...project.request, dependencies: update.dependencies },
    supply,
    update.upgrade,
    frozen,
  );
  const skills = await pinSkills(
    project,
    sources,
    solution.ok && !frozen ? update : { ...update, dueSkills: {} },
    additions,
    options,
  );
  const { dependencies, versions, lock, requirements, stop } = update.settle(solution, Object.fromEntries(skills.pins));
  Object.assign(plan, { dependencies, diagnostics: solution.diagnostics });
  if (!solution.ok) return { plan, stop: (solution.reason === "unsatisfiable" && stop) || (solution as Stop) };
  if (stop?.reason === "frozen") return { plan, stop };

  const { packages, resources } = solution;
  const permissions = [...solution.permissions, ...skills.changes.flatMap(grantsOf)];
  Object.assign(plan, { packages, permissions, resources, versions, lockChanged: lock !== undefined });
  Object.assign(plan, { skillChanges: skills.changes, skills: [...skills.pins.keys()] });
  if (stop) return { plan, stop };
  for (const { name, unread = [] } of skills.changes) {
    const explanation = unread[0] && refuseUnread(sources.requirements, name, unread[0]);
    if (explanation) return { plan, stop: { reason: "refused", explanation } };
  }

  const removed = [...project.skills.keys()].filter((name) => !skills.pins.has(name));
  const isPlain = !(options.add || remove || upgrade || additions.lock === "imported");
  const others = await besideOurs(project, sources, skills.pins, isPlain);
  const pins = new Map([...skills.pins, ...others.pins]);
  const notes = [...skills.notes, ...(additions.lock === "imported" ? [] : others.notes)];
  Object.assign(plan, { skills: [...pins.keys()].sort(), unproven: [...plan.unproven, ...others.unproven], notes });

  const documents: Write[] = withoutEntries(root, remove ? removed : []);
  if (requirements) documents.push({ path: join(root, REQUIREMENTS), content: requirements, over: project.source });
  if (lock) documents.push({ path: project.lockPath, content: lock, over: project.request.lock ?? null });
  return {
    plan,
    lock: additions.lock,
    skills: pins,
    documents,
    fetch: fetchFrom(supply, packages),
    async addTo(engine) {
      const refusals = await addPackages(engine, project, packages, supply);
      refusals.push(...addSkills(engine, project, sources, skills), ...others.addTo(engine));
      addUnlocked(engine, project);
      return refusals;
    },
  };
}

/**
 * The skills that only a skills-lock.json has. A plain install restores them, so that a clone lacks none, and other
 * commands leave them as they are. A policy can be applied only to what is in our lock.
 */
async function besideOurs(
  project: ProjectFiles,
  sources: Sources,
  ours: Map<string, SkillPin>,
  isPlain: boolean,
): Promise<Restored> {
  const all = entriesBeside(project.root);
  const entries = all.filter(({ name }) => !ours.has(name) && !project.skills.has(name));
  const listed = (some: { name: string }[]) => some.map(({ name }) => name).join(", ");
  const differing = isPlain ? await disagreeing(sources, all, ours, project.places.skills) : [];
  const notes = [
    entries.length > 0 && `Only ${SKILLS_LOCK} has ${listed(entries)}. "capsift import" adds that to ${REQUIREMENTS}.`,
    differing.length > 0 &&
      `${SKILLS_LOCK} names other files of ${listed(differing)} than ${LOCK}, which counts. After an upgrade by capsift that entry is stale, and can be deleted. Only if the skills CLI has upgraded it since, run "capsift import".`,
  ].filter((note) => note !== false);
  const { allowSources, denyPermissions } = project.request.policy ?? {};
  if (isPlain && !allowSources && !denyPermissions?.length) {
    const restored = await restore(project, sources, entries);
    return { ...restored, notes: [...restored.notes, ...notes] };
  }
  const detail = `The policy cannot be applied to a skill that only ${SKILLS_LOCK} has.\nhint: Run "capsift import".`;
  const addTo = (engine: Installation) => {
    for (const { name } of entries) engine.leaveAlone(name);
    return [];
  };
  return { pins: new Map(), unproven: isPlain ? entries.map(({ name }) => ({ name, detail })) : [], notes, addTo };
}

/** A registry as capabilities.json names it, so that it holds in every clone and tells it no secret. */
function fromRoot(root: string, registry: string): string {
  return registry.includes("://") || isAbsolute(registry)
    ? withoutCredentials(registry)
    : relative(root, resolve(registry)).replaceAll(sep, "/") || ".";
}
