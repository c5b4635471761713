import { FilePlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { faultOf, topOf } from "../../files/paths.ts";
import { formatOf, KIND_NAMES } from "../../formats.ts";
import type { Files } from "../../state/inputs.ts";
import { edit, focusRequests } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Select } from "../../ui/fields.tsx";

export function AddFile({ files }: { files: Files }) {
  const [draft, setDraft] = useState<{ kind: string; path: string; fault?: string }>();
  const top = topOf(files);

  function add(event: Event) {
    event.preventDefault();
    if (!draft) return;
    const path = draft.path.trim().replaceAll("\\", "/");
    const fault = faultOf(
      path,
      files.map((file) => file.path.slice(top.length)),
    );
    if (fault) return setDraft({ ...draft, fault });
    const file = { path: top + path, text: formatOf(draft.kind)?.text ?? "", original: null };
    edit("check", { files: [...files, file], openPath: file.path });
    setDraft(undefined);
    focusRequests.value++;
  }

  /** A path that was typed stays. */
  function chooseKind(kind: string) {
    const isTyped = draft?.path && draft.path !== formatOf(draft.kind)?.path;
    setDraft({ kind, path: isTyped ? draft.path : (formatOf(kind)?.path ?? "") });
  }

  return (
    <>
      <Button icon={FilePlus} label="Add a file" isCompact onClick={() => setDraft({ kind: "", path: "" })} />
      {draft && (
        <Dialog title="Add a file" onClose={() => setDraft(undefined)}>
          <form onSubmit={add}>
            <Select
              label="Start from"
              value={draft.kind}
              options={{ "": "An empty file", ...KIND_NAMES }}
              onChange={chooseKind}
            />
            <label class="field">
              <span>Path</span>
              <input
                type="text"
                placeholder="skills/notes/SKILL.md"
                spellcheck={false}
                aria-invalid={draft.fault !== undefined}
                value={draft.path}
                onInput={(event) => setDraft({ kind: draft.kind, path: event.currentTarget.value })}
              />
            </label>
            {draft.fault && <p role="alert">{draft.fault}</p>}
            <button type="submit" class="button primary">
              Add
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
