import { base64 } from "@scure/base";
import {
  type Kind,
  type Options,
  type ProjectReport,
  readConfig,
  type Source,
  validate,
  validateProject,
} from "capsift/slim";
import type { InputFile, Inputs } from "../../state/inputs.ts";

const TOP_CONFIG = /^([^/]+\/)?capsift\.config\.json$/;

export function check({ files, openPath, kind, strict }: Inputs["check"]): ProjectReport {
  if (openPath !== null) {
    const config = configOf(files);
    const sources = Object.fromEntries(files.map((file) => [file.path, sourceOf(file)]));
    return validateProject(sources, { ...config, strict: strict || config.strict });
  }
  const [file] = files;
  const report = validate(sourceOf(file), { path: file.path || undefined, kind: (kind as Kind) ?? undefined, strict });
  return { valid: report.valid, reports: [{ ...report, path: file.path }] };
}

function sourceOf(file: InputFile): Source {
  return file.base64 === undefined ? (file.text ?? "") : base64.decode(file.base64);
}

/** The settings at the top of a folder are options of the engine, but for those that are for a walk of the disk. */
function configOf(files: InputFile[]): Options {
  const file = files.find(({ path }) => TOP_CONFIG.test(path));
  if (!file) return {};
  const { config, report } = readConfig(sourceOf(file));
  if (!config) throw new Error(`Mend ${file.path} first. ${report.diagnostics[0]?.message}`);
  const { ignore: _, baseline: __, ...options } = config;
  return options;
}
