import { FilePen } from "lucide-preact";
import { useState } from "preact/hooks";
import { faultOf, isAt, topOf } from "../../files/paths.ts";
import type { Files } from "../../state/inputs.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Select } from "../../ui/fields.tsx";
import { move } from "./editing.ts";

const TITLE = "Rename or move";

/** For a file, or for any folder that it lies in. */
export function MoveFile({ files, path }: { files: Files; path: string }) {
  const [draft, setDraft] = useState<{ from: string; to: string; fault?: string }>();
  const top = topOf(files);
  const names = path.replace(/\/\.?$/, "").split("/");
  const places = names.map((_, at) => names.slice(0, names.length - at).join("/"));
  // Paths are shown from the top folder, and that by its name.
  const shown = (place: string) => place.slice(top.length) || place;
  const start = (from: string) => setDraft({ from, to: shown(from) });

  function submit(event: Event) {
    event.preventDefault();
    if (!draft) return;
    const { from } = draft;
    const [typed, isTop] = [draft.to.trim().replaceAll("\\", "/"), `${from}/` === top];
    const others = files.filter((file) => !isAt(file.path, from)).map((file) => shown(file.path));
    const fault = isTop && typed.includes("/") ? "The top folder has only a name." : faultOf(typed, others);
    if (fault) return setDraft({ ...draft, fault });
    setDraft(undefined);
    if (typed !== shown(from)) move(from, isTop ? typed : top + typed);
  }

  return (
    <>
      <Button icon={FilePen} label={TITLE} isCompact onClick={() => start(places[0] ?? path)} />
      {draft && (
        <Dialog title={TITLE} onClose={() => setDraft(undefined)}>
          <form onSubmit={submit}>
            <Select
              label="From"
              value={draft.from}
              options={Object.fromEntries(places.map((place) => [place, shown(place)]))}
              onChange={start}
            />
            <label class="field">
              <span>To</span>
              <input
                type="text"
                spellcheck={false}
                aria-invalid={draft.fault !== undefined}
                value={draft.to}
                onInput={(event) => setDraft({ from: draft.from, to: event.currentTarget.value })}
              />
            </label>
            {draft.fault && <p role="alert">{draft.fault}</p>}
            <button type="submit" class="button primary">
              Move
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
