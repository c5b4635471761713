import { base64 } from "@scure/base";
import { type Kind, type ProjectReport, type Source, validate, validateProject } from "capsift/slim";
import type { InputFile, Inputs } from "../../state/inputs.ts";

export function check({ files, openPath, kind, strict }: Inputs["check"]): ProjectReport {
  if (openPath !== null) {
    return validateProject(Object.fromEntries(files.map((file) => [file.path, sourceOf(file)])), { strict });
  }
  const [file] = files;
  const report = validate(sourceOf(file), { path: file.path || undefined, kind: (kind as Kind) ?? undefined, strict });
  return { valid: report.valid, reports: [{ ...report, path: file.path }] };
}

function sourceOf(file: InputFile): Source {
  return file.base64 === undefined ? (file.text ?? "") : base64.decode(file.base64);
}
