// Sets aside the skills and plugins of a walk that no host loads. Every path in here is absolute.

import { join, sep } from "node:path";
import { Unloaded } from "#engine";
import type { FileReport, Options } from "../engine/generated/types.js";
import { attempt, readDocument } from "./files.js";

/** `roots` are the paths that were named, and a file counts from the nearest. */
export function withoutUnloaded(
  reports: FileReport[],
  roots: string[],
  optionsAt: (path: string) => Options,
): FileReport[] {
  const tops = roots.map((root) => join(root, sep).replaceAll(sep, "/")).sort((a, b) => b.length - a.length);
  const byTop = new Map<string | undefined, FileReport[]>();
  for (const report of reports) {
    const top = tops.find((top) => `${report.path}/`.startsWith(top));
    if (!byTop.get(top)?.push(report)) byTop.set(top, [report]);
  }
  const [gone, notes] = [new Set<FileReport>(), [] as FileReport[]];
  for (const [top, own] of byTop) {
    if (top === undefined) continue;
    const { files, places } = unloadedAmong(own, top);
    for (const report of files)
      if (Object.assign(report, JSON.parse(Unloaded.reduce(JSON.stringify(report)))).diagnostics.length === 0)
        gone.add(report);
    if (files.length === 0) continue;
    const path = top + places[0];
    const note = JSON.parse(Unloaded.note(JSON.stringify(places), files.length, JSON.stringify(optionsAt(path))));
    if (note.diagnostics.length > 0) notes.push({ path, ...note });
  }
  return [...reports.filter((report) => !gone.has(report)), ...notes];
}

function unloadedAmong(reports: FileReport[], top: string): { files: FileReport[]; places: string[] } {
  const [unloaded, places] = [new Unloaded(), new Set<string>()];
  try {
    for (const { path } of reports) {
      const manifest = unloaded.add(path.slice(top.length)) && attempt(() => readDocument(path));
      if (manifest) unloaded.addManifest(path.slice(top.length), manifest);
    }
    const files = reports.filter(({ path }) => {
      const place = unloaded.placeOf(path.slice(top.length));
      return place !== undefined && places.add(place);
    });
    return { files, places: [...places] };
  } finally {
    unloaded.free();
  }
}
