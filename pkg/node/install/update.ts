// What capabilities.json and its lock are to become, and so which packages the project is to have.

import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { withoutCredentials } from "#engine";
import type { Sources } from "../skills/sources.js";
import type { Write } from "../write/index.js";
import type { Proposal } from "./carry-out.js";
import { choose, updateOf } from "./choose.js";
import { addPackages, addUnlocked, fetchFrom } from "./packages.js";
import { emptyPlan, type InstallProjectOptions, type Stop } from "./plan.js";
import { type ProjectFiles, REQUIREMENTS } from "./project.js";
import { type Additions, addSkills, grantsOf, pinSkills } from "./skills.js";
import { unimported } from "./skills-lock.js";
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
  const others = unimported(root, skills.pins);
  const permissions = [...solution.permissions, ...skills.changes.flatMap(grantsOf)];
  const notes = [...skills.notes, ...(additions.lock === "imported" ? [] : others.notes)];
  Object.assign(plan, { packages, permissions, resources, versions, lockChanged: lock !== undefined, notes });
  Object.assign(plan, { skills: [...skills.pins.keys()].sort(), skillChanges: skills.changes });
  if (stop) return { plan, stop };

  const documents: Write[] = [];
  if (requirements) documents.push({ path: join(root, REQUIREMENTS), content: requirements, over: project.source });
  if (lock) documents.push({ path: project.lockPath, content: lock, over: project.request.lock ?? null });
  return {
    plan,
    lock: additions.lock,
    skills: skills.pins,
    documents,
    fetch: fetchFrom(supply, packages),
    async addTo(engine) {
      for (const name of others.names) if (!project.skills.has(name)) engine.leaveAlone(name);
      const refusals = [
        ...(await addPackages(engine, project, packages, supply)),
        ...addSkills(engine, project, sources, skills),
      ];
      addUnlocked(engine, project);
      return refusals;
    },
  };
}

/** A registry as capabilities.json names it, so that it holds in every clone and tells it no secret. */
function fromRoot(root: string, registry: string): string {
  return registry.includes("://") || isAbsolute(registry)
    ? withoutCredentials(registry)
    : relative(root, resolve(registry)).replaceAll(sep, "/") || ".";
}
