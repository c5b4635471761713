import type { Diagnostic, FileReport } from "capsift/slim";
import { FileArchive } from "lucide-preact";
import { ask } from "../../engine/client.ts";
import { isChanged } from "../../files/changes.ts";
import { download } from "../../files/download.ts";
import { topOf } from "../../files/paths.ts";
import type { InputFile, Inputs, Move } from "../../state/inputs.ts";
import { reportFailure } from "../../state/notice.ts";
import { Button } from "../../ui/Button.tsx";
import { Select } from "../../ui/fields.tsx";
import { List } from "../../ui/List.tsx";
import { Note } from "../../ui/Note.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { gravest, rankOf } from "../../ui/tally.ts";
import { count } from "../../ui/words.ts";
import { AddFile } from "./AddFile.tsx";
import { FileRow } from "./FileRow.tsx";
import { admits, type Filter, matches, SHOWN } from "./filter.ts";

interface Props {
  input: Inputs["check"];
  reports: FileReport[];
  filter: Filter;
  onFilter: (filter: Filter) => void;
}

const markOf = (changed?: InputFile) => changed && (changed.original === null ? "new" : "changed");

/** The download has the paths as they are now, so it comes last. */
function stepsOnDisk(moves: Move[], top: string, hasDownload: boolean): string {
  const steps = moves.map(([from, to]) => (to === null ? `remove ${from}` : `move ${from} to ${to}`));
  if (hasDownload) steps.push(`unpack the download in ${top || "their folder"}`);
  return `${hasDownload ? "The download moves and removes nothing. " : ""}To have this on your disk, ${steps.join(", then ")}.`;
}

/** Those with errors, with warnings and with notes, then the rest of what was checked, then the other texts. */
export function FileList({ input: { files, openPath, moves = [] }, reports, filter, onFilter }: Props) {
  const top = topOf(files);
  const changed = new Map(files.filter(isChanged).map((file) => [file.path, file]));
  const found = new Map<string, Diagnostic[] | undefined>(reports.map(({ path, diagnostics }) => [path, diagnostics]));
  for (const { path, text } of files) if (text !== undefined && !found.has(path)) found.set(path, undefined);

  const rows = [...found]
    .filter(([path, diagnostics = []]) => {
      if (filter.shown === "changed") return changed.has(path) && matches(filter, path);
      return (filter.shown === "all" && matches(filter, path)) || diagnostics.some((one) => admits(filter, path, one));
    })
    .map(([path, diagnostics]) => ({ path, diagnostics, severity: gravest(diagnostics ?? []) }))
    .sort((a, b) => rankOf(a.severity) - rankOf(b.severity));

  async function downloadChanged() {
    const texts = [...changed.values()].map(({ path, text = "" }): [string, string] => [path.slice(top.length), text]);
    download(`${top.slice(0, -1) || "folder"}-changes.zip`, await ask("zip", texts));
  }

  return (
    <Panel title="Files" caption={top} actions={<AddFile files={files} />}>
      <div class="file-filter">
        <label class="field">
          <input
            type="search"
            aria-label="Filter by path or rule"
            placeholder="Filter by path or rule"
            value={filter.words}
            onInput={(event) => onFilter({ ...filter, words: event.currentTarget.value })}
          />
        </label>
        <Select
          label="Show"
          value={filter.shown}
          options={SHOWN}
          onChange={(shown) => onFilter({ ...filter, shown })}
        />
      </div>
      <div class="files">
        {rows.length === 0 && <p class="hint">No file fits the filter.</p>}
        <List items={rows}>
          {({ path, diagnostics, severity }) => (
            <FileRow
              key={path}
              path={path}
              top={top}
              isOpen={path === openPath}
              tone={diagnostics && (severity ?? "success")}
              problems={diagnostics?.length}
              mark={markOf(changed.get(path))}
            />
          )}
        </List>
      </div>
      {moves.length > 0 && <Note text={stepsOnDisk(moves, top, changed.size > 0)} />}
      {changed.size > 0 && (
        <footer>
          <Button
            icon={FileArchive}
            label={`Download ${count(changed.size, "changed file")}`}
            onClick={() => downloadChanged().catch(reportFailure)}
          />
        </footer>
      )}
    </Panel>
  );
}
