import { type Example, type Examples, toJson } from "./example.ts";
import { filesIn, textOf } from "./repository.ts";

const registry = toJson(
  filesIn("resolve/registry")
    .map(({ text }) => JSON.parse(text))
    .reverse(),
);
const dependencies = { "acme/reports": "^1.0.0" };

function example(name: string, requirements: object, platform: string, lock = ""): Example<"resolve"> {
  const text = toJson({ ...requirements, host: { platform } });
  return { name, input: { requirements: text, name: "", host: "", registry, registryFiles: [], lock, upgrade: [] } };
}

export const RESOLVE_EXAMPLES: Examples<"resolve"> = [
  example("The newest that fit", { dependencies }, "linux-x64"),
  example("An older version for Windows", { dependencies }, "win32-x64"),
  example("A denied permission", { dependencies, policy: { denyPermissions: [{ id: "gpu" }] } }, "linux-x64"),
  example("Held back by a lock", { dependencies }, "linux-x64", textOf("resolve/fallback/capabilities.lock.json")),
  example("A conflict", { dependencies: { ...dependencies, "acme/slides": "^3.0.0" } }, "linux-x64"),
];
