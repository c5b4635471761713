// Puts the findings about a registry's manifests on their lines. The resolver is given values, and has only pointers.

import type { SourcedDiagnostic } from "capsift/slim";
import { parse } from "jsonc-parser";
import { locatorFor } from "../locate.ts";

export interface RegistryText {
  /** On the disk in memory. */
  path: string;
  /** What the page calls it. */
  source: string;
  text: string;
}

export function onTheirLines(diagnostics: SourcedDiagnostic[], texts: RegistryText[]): SourcedDiagnostic[] {
  if (diagnostics.length === 0) return [];
  // The resolver names a manifest by its id and version or, if it has none, by its place.
  const places = new Map<string, (one: SourcedDiagnostic) => SourcedDiagnostic>();
  for (const { path, source, text } of texts) {
    const value = parse(text.replace(/^\uFEFF/, ""));
    let locate: ReturnType<typeof locatorFor> | undefined;
    for (const [at, manifest] of [value].flat().entries()) {
      const [pointer, place] = manifest === value ? ["", path] : [`/${at}`, `${path}[${at}]`];
      const placed = ({ fix: _, related: __, ...one }: SourcedDiagnostic) => {
        locate ??= locatorFor(text);
        return { ...one, source, range: locate(pointer + one.pointer) };
      };
      for (const name of [place, `${manifest?.id}@${manifest?.version}`])
        if (!places.has(name)) places.set(name, placed);
    }
  }
  // A note on why a version was not taken is about no line, and is best told by that version.
  return diagnostics.map((one) =>
    one.severity === "info" && !one.pointer ? one : (places.get(one.source)?.(one) ?? one),
  );
}
