import type { MergeAnswer } from "../../engine/jobs/merge.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { nameOf } from "../../files/paths.ts";
import { formatOf } from "../../formats.ts";
import { Panel } from "../../ui/Panel.tsx";

export function Result({ merge }: { merge: MergeAnswer | undefined }) {
  if (!merge?.text) {
    return (
      <Panel title="Result">
        <p class="hint">The merged lock will be here.</p>
      </Panel>
    );
  }
  const { ok, valid, needsResolving, kind, text } = merge;
  // The skills CLI has one format for a project and one for a user, each under its own name.
  const isUsers = kind === "vercel-lock" && /"skillFolderHash"\s*:|"version"\s*:\s*3\b/.test(text);
  const name = isUsers ? ".skill-lock.json" : nameOf(formatOf(kind)?.path ?? "lock.json");
  if (valid) return <OutputFile title="Result" name={name} text={text} />;
  // No tool must take a text with markers or errors for a lock.
  if (!ok) return <OutputFile title="Unfinished" name={`${name}.with-markers.txt`} text={text} />;
  return (
    <OutputFile title={needsResolving ? "To resolve again" : "To mend"} name={`${name}.with-errors.txt`} text={text} />
  );
}
