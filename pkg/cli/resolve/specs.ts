import { resolveAgentSpec, type Source } from "../../api/index.js";
import { drawDiagnostics, section } from "../../draw/pieces.js";
import { count, printableJson } from "../../draw/terminal.js";
import { loadSpec, saveSpecs } from "../../node/index.js";
import { Exit } from "../command.js";
import { print } from "../print.js";

export async function resolveSpecs(
  source: string,
  flags: { out?: string; force?: boolean; isJson: boolean },
): Promise<Exit> {
  const texts = new Map<string, Source>();
  const load = async (wanted: string) => {
    const bytes = await loadSpec(wanted);
    texts.set(wanted, bytes);
    return bytes;
  };
  const result = await resolveAgentSpec(source, { load });
  const saved =
    result.ok && flags.out !== undefined ? await saveSpecs(result.specs, flags.out, { force: flags.force }) : undefined;
  const isWell = result.ok && !saved?.conflicts.length;

  if (flags.isJson) {
    print(printableJson({ ...result, ...saved, ok: isWell }));
  } else {
    const outcome = isWell ? `Resolved ${count(result.specs.length, "spec")}.` : "Not resolved.";
    const parts = [
      drawDiagnostics(result.diagnostics, (wanted) => [wanted, texts.get(wanted) ?? ""]),
      section(
        "Specs, in the order of saving",
        result.specs.map(({ name, source }) => `${name}  ${source}`),
      ),
      section("Variables read from the host", result.hostVariables),
      section(
        "Commands run in the sandbox",
        result.commands.map(({ spec, run, cwd }) => `${spec}: ${cwd ? `cd ${cwd} && ` : ""}${run}`),
      ),
      section("Already there and different; --force replaces a file", saved?.conflicts ?? []),
      flags.out === undefined ? `${outcome}\n` : `${outcome} Wrote ${count(saved?.written.length ?? 0, "file")}.\n`,
    ];
    print(parts.join(""));
  }
  return isWell ? Exit.Well : Exit.Findings;
}
