import { type Resolution, resolveAsync } from "@pkg/api/resolve.ts";
import { InputError } from "@pkg/node/json.ts";
import { loadRegistry } from "@pkg/node/registry.ts";
import { loadRequirements, withHostFile } from "@pkg/node/requirements.ts";
import type { Host, SourcedDiagnostic } from "capsift/slim";
import { nameOf, topOf } from "../../files/paths.ts";
import type { InputFile, Inputs } from "../../state/inputs.ts";
import { entryOf } from "../disk/files.ts";
import { onDisk } from "../disk/memory.ts";
import { type Graph, layOutGraph } from "./graph.ts";
import { onTheirLines } from "./manifests.ts";

const HOST = "/host.json";
const LOCK = "/project/capabilities.lock.json";
const REGISTRY = "/registry/";
/** By this name a text counts as manifests whatever is in it, so that its faults are told. */
const REGISTRY_TEXT = `${REGISTRY}pasted.capability.json`;

export interface ResolveAnswer {
  /** Absent if an input cannot be used. */
  resolution?: Resolution;
  graph?: Graph;
  diagnostics: SourcedDiagnostic[];
  /** What it was resolved for. */
  host?: Host;
  /** The fields of the requirements' own host to which the Host gives another value. */
  overridden: string[];
  /** Whether the requirements name a registry of their own, which the page cannot reach. */
  namesRegistry?: boolean;
  /** The skills from git that the requirements ask for and the new lock lacks. Resolving does not fetch them. */
  unpinned: string[];
  /** The ids in the last lock. */
  locked: string[];
}

/** As `capsift resolve FILE --registry DIR --host FILE`, with the last lock beside the file. */
export function resolve(input: Inputs["resolve"]): Promise<ResolveAnswer> {
  const path = `/project/${(input.name !== nameOf(LOCK) && nameOf(input.name)) || "requirements.json"}`;
  const texts = new Map([
    [path, "requirements"],
    [HOST, "host"],
    [LOCK, "lock"],
    [REGISTRY_TEXT, "registry"],
  ] as const);
  const top = topOf(input.registryFiles);
  const files = [
    ...[...texts].map(([path, field]) => ({ path, text: input[field] })).filter(({ text }) => text.trim()),
    ...input.registryFiles.map((file) => ({ ...file, path: REGISTRY + file.path.slice(top.length) })),
    { path: REGISTRY },
  ];
  const registryTexts = files.flatMap(({ path, text }: InputFile) =>
    path.startsWith(REGISTRY) && text
      ? { path, text, source: path === REGISTRY_TEXT ? "registry" : path.slice(REGISTRY.length) }
      : [],
  );

  return onDisk("/project", files.map(entryOf), async () => {
    const answer: ResolveAnswer = {
      diagnostics: [],
      overridden: [],
      unpinned: [],
      locked: keysIn(input.lock, "capabilities"),
    };
    /** The command stops at the first input with errors. Here each has an editor, so all are read. */
    async function read<T>(load: () => T): Promise<T | undefined> {
      try {
        return await load();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const source = texts.get(error.path) ?? error.path.slice(REGISTRY.length);
        answer.diagnostics.push(...error.diagnostics.map((diagnostic) => ({ ...diagnostic, source })));
        return undefined;
      }
    }

    if (!input.requirements.trim()) return answer;
    const file = await read(() => loadRequirements(path));
    const stated = file?.request;
    const request = input.host.trim() ? await read(() => withHostFile(stated ?? { dependencies: {} }, HOST)) : stated;
    const registry = await read(() => loadRegistry(REGISTRY));
    if (!stated || !request || !registry) return answer;

    const resolution = await resolveAsync({ ...request, ...registry, upgrade: input.upgrade });
    const isOverridden = ([field, value]: [string, unknown]) =>
      value !== null && JSON.stringify(value) !== JSON.stringify(request.host?.[field as keyof Host]);
    const pinned = resolution.ok && keysIn(resolution.lock, "skills");
    return {
      ...answer,
      unpinned: pinned ? keysIn(input.requirements, "skills").filter((name) => !pinned.includes(name)) : [],
      resolution,
      graph: resolution.ok ? layOutGraph(Object.keys(request.dependencies), resolution.packages) : undefined,
      diagnostics: onTheirLines(resolution.diagnostics, registryTexts),
      host: request.host,
      namesRegistry: file?.registry !== undefined,
      overridden: Object.entries(stated.host ?? {})
        .filter(isOverridden)
        .map(([field]) => field),
    };
  });
}

function keysIn(text: string, member: string): string[] {
  try {
    const map = JSON.parse(text.trim())[member] ?? {};
    // A capability's own skills are a list.
    return Array.isArray(map) ? [] : Object.keys(map);
  } catch {
    // The resolver says what is wrong with it.
    return [];
  }
}
