import { type Resolution, resolve as resolveRequest, type SourcedDiagnostic, validate } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";
import { type Graph, layOutGraph } from "./graph.ts";

export interface ResolveAnswer {
  /** Absent if an input cannot be read. */
  resolution?: Resolution;
  graph?: Graph;
  diagnostics: SourcedDiagnostic[];
}

export function resolve(input: Inputs["resolve"]): ResolveAnswer {
  const requirements = readJson("requirements", input.requirements);
  const host = readJson("host", input.host);
  const registry = readJson("registry", input.registry);
  const faults = [requirements, host, registry].flatMap(({ faults }) => faults);
  if (faults.length > 0) return { diagnostics: faults };

  // As on the command line, only the dependencies of a manifest count, and a host's fields go over the file's.
  const { $schema: _, ...written } = requirements.value ?? {};
  const stated = requirements.kind === "capability" ? { dependencies: written.dependencies ?? {} } : written;
  const resolution = resolveRequest({
    ...stated,
    host: { ...stated.host, ...host.value },
    registry: [registry.value ?? []].flat(),
    lock: input.lock.trim() ? input.lock : undefined,
  });
  const graph = resolution.ok ? layOutGraph(Object.keys(stated.dependencies), resolution.packages) : undefined;
  return { resolution, graph, diagnostics: resolution.diagnostics };
}

/** The engine words and places a syntax error better than `JSON.parse` does. A blank text has no value. */
function readJson(source: string, text: string) {
  if (!text.trim()) return { faults: [] };
  const { kind, diagnostics } = validate(text, { path: `${source}.json` });
  const faults = diagnostics
    .filter(({ code, severity }) => severity === "error" && /^(json|file)\//.test(code) && code !== "file/unknown-kind")
    .map((diagnostic) => ({ ...diagnostic, source }));
  return { kind, faults, value: faults.length > 0 ? undefined : JSON.parse(text.replace(/^\uFEFF/, "")) };
}
