import type { Diagnostic, ProjectReport } from "capsift/slim";
import { WandSparkles } from "lucide-preact";
import { applyFix, reveal } from "../../editor/diagnostics.ts";
import { ask } from "../../engine/client.ts";
import { reportFailure } from "../../state/notice.ts";
import { inputs, replace } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { type ProblemActions, Problems } from "../../ui/Problems.tsx";
import { Verdict } from "../../ui/Verdict.tsx";
import { count } from "../../ui/words.ts";
import type { DocumentProps } from "./Document.tsx";
import { KIND_NAMES } from "./kinds.ts";
import { tally, toneOf } from "./tally.ts";

export function Findings({ input, project, report, isCurrent, editor }: DocumentProps & { project: ProjectReport }) {
  const [file] = input.files;
  const isFolder = input.openPath !== null;
  if (!isFolder && file.text === "") {
    return <Verdict tone="info" title="Nothing to check yet" detail="Paste a file, drop one, or choose an example." />;
  }
  if (project.reports.length === 0) {
    return (
      <Verdict tone="info" title="Nothing to check" detail="No file in this folder is of a kind that capsift knows." />
    );
  }

  async function fixAll() {
    const { text, applied } = await ask("fix", file.text ?? "", {
      path: file.path || undefined,
      kind: report?.kind ?? undefined,
    });
    if (applied === 0 || inputs.value.check !== input) return;
    replace("check", { files: [{ ...file, text }] }, `Made ${count(applied, "fix", "fixes")}.`);
  }

  const actions: ProblemActions = {
    reveal: (range) => editor.current && reveal(editor.current, range),
    applyFix: (fix) => isCurrent && editor.current && applyFix(editor.current, fix),
  };
  const all = project.reports.flatMap(({ diagnostics }) => diagnostics);
  const kind = report?.kind ? KIND_NAMES[report.kind] : "Unknown kind";
  const subject = isFolder ? `Project of ${count(input.files.length, "file")}` : kind;
  const diagnostics: Diagnostic[] = report?.diagnostics ?? [];

  return (
    <>
      <Verdict tone={toneOf(all)} title={tally(all)} detail={`${subject} · ${project.valid ? "valid" : "not valid"}`}>
        {!isFolder && diagnostics.some(({ fix }) => fix?.safe) && (
          <Button
            icon={WandSparkles}
            label="Apply safe fixes"
            isPrimary
            onClick={() => fixAll().catch(reportFailure)}
          />
        )}
      </Verdict>
      <Problems diagnostics={diagnostics} actions={actions} />
      {diagnostics.length === 0 && (
        <p class="splash">
          {all.length > 0
            ? "The problems are in other files."
            : "Hover over a key to see what it means, or press Ctrl+Space to see what may be written."}
        </p>
      )}
    </>
  );
}
