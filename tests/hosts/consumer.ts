// A user's program, which runtimes.test.js compiles strictly against the tarball. It is never run.

import {
  type AgentSpec,
  type CapabilityManifest,
  complete,
  type Documents,
  type Hover,
  hover,
  type Kind,
  parse,
  type RemoteRegistry,
  resolve,
  resolveAgentSpec,
  resolveAsync,
} from "capsift";
import { init } from "capsift/slim";
import { createToolGuard, formatForModel } from "capsift/tools";

export async function editing(): Promise<string | undefined> {
  await init("capsift.wasm");
  const found: Hover | null = hover("{}", { line: 0, character: 1 }, { files: {} });
  return complete("", found?.range.start ?? { line: 0, character: 0 })[0]?.edit.newText;
}

export function guarding(text: string): string | undefined {
  const manifest: CapabilityManifest | undefined = parse(text, { kind: "capability" }).value;
  if (!manifest) return undefined;
  // @ts-expect-error A key that the format lacks.
  manifest.tool;
  // @ts-expect-error A value that it lacks.
  manifest.stability = "beta";
  const [tool] = manifest.tools ?? [];
  const properties: unknown = tool?.inputSchema.properties;
  return formatForModel(createToolGuard(manifest).checkInput(tool?.name ?? "", properties));
}

export async function documents(text: string, kind: Kind): Promise<unknown[]> {
  const any: Documents[Kind] | undefined = parse(text, { kind }).value;
  const spec: AgentSpec | undefined = parse(text, { kind: "agent-spec", strict: true }).value;
  const skill = parse(text, { kind: "agent-skill" }).value;
  // @ts-expect-error There is no value unless the document is valid.
  skill.name;
  // @ts-expect-error The kind is needed.
  parse(text, {});
  const { specs } = await resolveAgentSpec("a.json", { load: async () => text });
  const names: (string | undefined)[] = [spec?.name, skill?.description, specs[0]?.spec.title];
  return [any, names, parse(text, { kind: "skills-lock" }).value?.skills.a?.commit.length];
}

export async function resolving(remote: RemoteRegistry): Promise<string[]> {
  // A registry need not vouch for its manifests, and keeps its own keys.
  const local = resolve({ dependencies: {}, registry: [{ id: "a/b", version: "1.0.0", mirror: "m" }] });
  const fetched = await resolveAsync({ dependencies: {}, ...remote });
  return [
    ...(local.ok ? local.packages.map(({ manifest }) => manifest.mirror + manifest.publisher.id) : []),
    ...(fetched.ok ? fetched.packages.flatMap(({ manifest }) => manifest.files?.map(({ path }) => path) ?? []) : []),
  ];
}
