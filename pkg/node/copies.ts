// A skill that is installed for several hosts has a copy for each, and one mistake in it is still one mistake.

import { type Source, toAllBytes } from "../api/boundary.js";
import type { FileReport } from "../engine/generated/types.js";

export interface FoldedReport extends FileReport {
  /** The identical files that have findings of this one too. Their own reports leave those out. */
  copies?: string[];
}

/** Leaves each finding in the first of the identical files that have the same path in a skill. */
export function foldCopies(reports: FoldedReport[], sources: Map<string, Source>): void {
  const isInHostFolder = ({ path }: FileReport) => /(^|\/)\.\w[^/]*\/(.+\/)?skills\//.test(path);
  if (!reports.some(isInHostFolder)) return;
  const [groups, bytewise] = [new Map<string, FoldedReport[]>(), new TextDecoder("latin1")];
  for (const report of reports.filter(({ diagnostics }) => diagnostics.length > 0)) {
    const [inSkills, source] = [
      /(?:^|\/)skills\/(?!.*\/skills\/)(.+)/.exec(report.path)?.[1],
      sources.get(report.path),
    ];
    if (inSkills === undefined || source === undefined) continue;
    const key = `${inSkills}\0${bytewise.decode(toAllBytes(source))}`;
    if (!groups.get(key)?.push(report)) groups.set(key, [report]);
  }
  for (const group of [...groups.values()].filter((group) => group.length > 1 && group.some(isInHostFolder))) {
    const firstWith = new Map<string, FoldedReport>();
    // The author's own file comes before its installed copies.
    for (const report of group.sort((a, b) => Number(isInHostFolder(a)) - Number(isInHostFolder(b)))) {
      report.diagnostics = report.diagnostics.filter(({ code, range, message, severity }) => {
        const key = JSON.stringify([code, range, message, severity]);
        const first = firstWith.get(key) ?? report;
        firstWith.set(key, first);
        if (first !== report && first.copies?.at(-1) !== report.path)
          first.copies = [...(first.copies ?? []), report.path];
        return first === report;
      });
    }
  }
}
