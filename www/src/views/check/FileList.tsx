import type { FileReport } from "capsift/slim";
import { File } from "lucide-preact";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { List } from "../../ui/List.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { ToneIcon } from "../../ui/Verdict.tsx";
import { toneOf } from "./tally.ts";

/** What has problems, then the rest of what was checked, then the other texts. */
export function FileList({ input: { files, openPath }, reports }: { input: Inputs["check"]; reports: FileReport[] }) {
  const found = new Map(reports.map(({ path, diagnostics }) => [path, diagnostics]));
  const paths = new Set([
    ...reports.filter(({ diagnostics }) => diagnostics.length > 0).map(({ path }) => path),
    ...found.keys(),
    ...files.filter(({ text }) => text !== undefined).map(({ path }) => path),
  ]);

  const top = files[0].path.slice(0, files[0].path.indexOf("/") + 1);
  const root = files.every(({ path }) => path.startsWith(top)) ? top : "";

  return (
    <Panel title="Files" caption={root}>
      <div class="files">
        <List items={[...paths]}>
          {(path) => {
            const diagnostics = found.get(path);
            const nameStart = path.lastIndexOf("/") + 1;
            return (
              <li key={path}>
                <button
                  type="button"
                  title={path}
                  aria-current={path === openPath}
                  onClick={() => edit("check", { openPath: path })}
                >
                  {diagnostics ? <ToneIcon tone={toneOf(diagnostics)} /> : <File size={16} aria-hidden />}
                  <span class="file-name">
                    {path.slice(nameStart)} <small>{path.slice(root.length, nameStart)}</small>
                  </span>
                  {diagnostics?.[0] && <span class="count">{diagnostics.length}</span>}
                </button>
              </li>
            );
          }}
        </List>
      </div>
    </Panel>
  );
}
