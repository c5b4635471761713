import type { FileReport } from "capsift/slim";
import { useMemo } from "preact/hooks";
import { Section } from "../../ui/Panel.tsx";
import { type ProblemActions, Problems } from "../../ui/Problems.tsx";
import { admits, type Filter } from "./filter.ts";

interface Props {
  reports: FileReport[];
  openPath: string;
  top: string;
  filter: Filter;
  reveal: ProblemActions["reveal"];
}

/** The problems of the files that are not in the editor. Typing seldom changes them, so it must not redraw them. */
export function Elsewhere({ reports, openPath, top, filter, reveal }: Props) {
  const [findings, content] = useMemo(() => {
    const found = reports
      .filter(({ path }) => path !== openPath)
      .flatMap(({ path, diagnostics }) =>
        diagnostics
          .filter((one) => admits(filter, path, one))
          .map((one) => ({ ...one, source: path.slice(top.length) })),
      );
    return [found, JSON.stringify(found)] as const;
  }, [reports, openPath, top, filter]);

  return useMemo(
    () => (
      <Section title="In other files" count={findings.length}>
        <Problems diagnostics={findings} actions={{ reveal }} />
      </Section>
    ),
    [content, top],
  );
}
