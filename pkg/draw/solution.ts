import type { Resolution } from "../api/index.js";
import { section } from "./pieces.js";
import { bytes } from "./size.js";

type Solved = Extract<Resolution, { ok: true }>;

/** Deeper than this a tree stops indenting, or a long chain would print the square of its length. */
const WIDEST_INDENT = 80;

export function drawSolution(
  { packages, permissions, resources }: Pick<Solved, "packages" | "permissions" | "resources">,
  roots: string[],
): string {
  const byId = new Map(packages.map((chosen) => [chosen.id, chosen]));
  const children = (id: string) => Object.keys(byId.get(id)?.dependencies ?? {});
  const fetched = (lazy: boolean) =>
    resources
      .filter((resource) => resource.lazy === lazy)
      .map(({ capability, id, size }) => `${capability}: ${id}, ${bytes(size)}`);
  return [
    section(
      "Capabilities",
      tree([...roots].sort(), children, (id) => `${id} ${byId.get(id)?.version}`),
    ),
    drawPermissions(permissions),
    section(
      "Unavailable tools",
      packages.flatMap(({ id, unavailableTools }) =>
        unavailableTools.map(({ name, reason }) => `${id}: ${name}. ${reason}.`),
      ),
    ),
    section("To fetch at installation", fetched(false)),
    section("To fetch on first use", fetched(true)),
  ].join("");
}

export function drawPermissions(permissions: Solved["permissions"]): string {
  return section(
    "Permissions",
    permissions.map(
      ({ capability, id, scope, reason, isNew }) =>
        `${capability}: ${id}${scope ? ` ${scope}` : ""}${isNew ? " (new)" : ""}. ${reason}`,
    ),
  );
}

/** The tree upside down, from one capability to what needs it. */
export function drawPathsTo(target: string, { packages }: Solved, roots: string[]): string {
  const versions = new Map(packages.map(({ id, version }) => [id, version]));
  const askers = new Map<string, string[]>();
  for (const { id, dependencies } of packages) {
    for (const needed of Object.keys(dependencies)) if (!askers.get(needed)?.push(id)) askers.set(needed, [id]);
  }
  const label = (id: string) =>
    `${id} ${versions.get(id) ?? "is no longer needed"}${roots.includes(id) ? ", which you require" : ""}`;
  return section(
    `What needs ${target}`,
    tree([target], (id) => askers.get(id) ?? [], label),
  );
}

/** What has been expanded once is only named again. */
function tree(roots: string[], children: (id: string) => string[], label: (id: string) => string): string[] {
  const lines = [];
  const expanded = new Set<string>();
  const pending = roots.map((id) => ({ id, branch: "", indent: "" })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { id, branch, indent } = next;
    const below = children(id);
    lines.push(branch + label(id) + (expanded.has(id) && below.length > 0 ? " (as above)" : ""));
    if (expanded.has(id)) continue;
    expanded.add(id);
    for (const [index, child] of [...below].reverse().entries()) {
      const [own, under] = index === 0 ? ["└─ ", "   "] : ["├─ ", "│  "];
      pending.push({
        id: child,
        branch: indent + own,
        indent: indent.length < WIDEST_INDENT ? indent + under : indent,
      });
    }
  }
  return lines;
}
