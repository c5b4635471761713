import { resolveAgentSpec, resolveAsync, type Source, type SourcedDiagnostic, validate } from "../api/index.js";
import { drawDiagnostics, section } from "../draw/pieces.js";
import { drawSolution } from "../draw/solution.js";
import { readNamed } from "../node/files.js";
import { isUrl } from "../node/http.js";
import { loadRegistry, loadRequirements, loadSpec } from "../node/index.js";
import { type Context, locate, type Tool, textPart } from "./host.js";

interface Outcome {
  ok: boolean;
  text: string;
}

export const resolveTool: Tool<{ source: string; registry?: string }> = {
  name: "capsift_resolve",
  label: "capsift resolve",
  description:
    "Shows what loading something would bring in, and writes nothing. For an agent spec: the specs that it " +
    "depends on, the host variables that they read and the commands that they run. For a capability, or a JSON " +
    "file of { dependencies, host?, policy? }: the versions chosen and their permissions, or why none fit.",
  promptSnippet: "Resolve the dependencies of a capability or an agent spec",
  parameters: {
    type: "object",
    properties: {
      source: { type: "string", description: "The path of the file. An agent spec may also be a URL." },
      registry: { type: "string", description: "For capabilities: the folder or URL that has the manifests." },
    },
    required: ["source"],
    additionalProperties: false,
  },

  async execute(_id, { source, registry }, _signal, _onUpdate, context) {
    const { ok, text } = await resolveSource(source, registry, context);
    return { content: [textPart(text)], details: { ok } };
  },
};

async function resolveSource(source: string, registry: string | undefined, context: Context): Promise<Outcome> {
  if (isUrl(source)) return resolveSpec(source, context);
  const path = locate(source, context);
  const report = validate(readNamed(path), { path });
  if (report.kind === "agent-spec") return resolveSpec(source, context);

  const { request } = loadRequirements(path);
  if (registry === undefined) throw new Error('Say where the manifests are, with "registry".');
  const manifests = await loadRegistry(isUrl(registry) ? registry : locate(registry, context));
  const result = await resolveAsync({ ...request, ...manifests });

  const outcome = result.ok
    ? `${drawSolution(result, Object.keys(request.dependencies))}Resolved.`
    : result.explanation;
  return { ok: result.ok, text: draw(result.diagnostics, new Map([["lock", request.lock ?? ""]])) + outcome };
}

async function resolveSpec(source: string, context: Context): Promise<Outcome> {
  const texts = new Map<string, Source>();
  const load = async (wanted: string) => {
    const bytes = await loadSpec(isUrl(wanted) ? wanted : locate(wanted, context));
    texts.set(wanted, bytes);
    return bytes;
  };
  const { ok, specs, hostVariables, commands, diagnostics } = await resolveAgentSpec(source, { load });
  const names = specs.map((spec) => `${spec.name}  ${spec.source}`);
  const runs = commands.map(({ spec, run, cwd }) => `${spec}: ${cwd ? `cd ${cwd} && ` : ""}${run}`);
  const parts = [
    draw(diagnostics, texts),
    section("Specs", names),
    section("Variables read from the host", hostVariables),
    section("Commands run in the sandbox", runs),
    ok ? "Resolved." : "Not resolved.",
  ];
  return { ok, text: parts.join("") };
}

/** Never in colour, though Pi runs on a terminal. */
function draw(diagnostics: SourcedDiagnostic[], texts: Map<string, Source>): string {
  return drawDiagnostics(diagnostics, (source) => [source, texts.get(source) ?? ""], false);
}
