import { History as HistoryIcon, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { claimed } from "../state/claims.ts";
import type { View } from "../state/inputs.ts";
import { notice, reportFailure } from "../state/notice.ts";
import { forget, type Label, labels, load, MOST_FOR_A_VIEW, readLabels, save } from "../state/storage.ts";
import { focusRequests, show, workIn } from "../state/store.ts";
import type { Work } from "../state/work.ts";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import { List, Row } from "./List.tsx";
import { Note } from "./Note.tsx";
import { count, line } from "./words.ts";

const time = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium" });

/** The earlier work of a view, from this tab and from others. */
export function History({ view }: { view: View }) {
  const [isOpen, setIsOpen] = useState(false);
  const [inTabs, setInTabs] = useState(new Set<string | undefined>());
  const [forgotten, setForgotten] = useState<Work[]>([]);
  const earlier = labels.value.filter((label) => label.view === view && label.id !== workIn(view).id);

  async function openDialog() {
    await readLabels();
    setInTabs(await claimed());
    setForgotten([]);
    setIsOpen(true);
  }

  async function discard({ id }: Label) {
    // Another tab may have taken it up since the list was drawn.
    const [work, shown] = [await load(view, id), await claimed()];
    setInTabs(shown);
    if (shown.has(id)) return;
    if (work) setForgotten((before) => [...before, work]);
    await forget(id);
  }

  function bringBack() {
    forgotten.slice(-1).forEach(save);
    setForgotten(forgotten.slice(0, -1));
  }

  async function restore({ id }: Label) {
    const work = await load(view, id);
    setIsOpen(false);
    if (!work) throw new Error("That work is no longer in the browser’s storage.");
    show(work);
    notice.value = null;
    focusRequests.value++;
  }

  return (
    <>
      <Button icon={HistoryIcon} label="History" count={earlier.length} onClick={openDialog} />
      {isOpen && (
        <Dialog title="History" onClose={() => setIsOpen(false)}>
          <p>
            {earlier.length === 0 && "Nothing is here yet. "}
            When something replaces your work, or its tab is closed, this browser keeps it here: the last{" "}
            {MOST_FOR_A_VIEW} of each view.
          </p>
          {forgotten.length > 0 && (
            <Note text={`Forgot ${count(forgotten.length, "item")}.`}>
              <Button label="Undo" isRepeatable onClick={bringBack} />
            </Note>
          )}
          <List items={earlier}>
            {(label) => (
              <Row key={label.id} name={label.title} detail={line(label.detail, time.format(label.at))}>
                <Button label="Restore" onClick={() => restore(label).catch(reportFailure)} />
                {inTabs.has(label.id) ? (
                  <span class="badge">in another tab</span>
                ) : (
                  <Button icon={Trash2} label="Forget" isCompact onClick={() => discard(label).catch(reportFailure)} />
                )}
              </Row>
            )}
          </List>
        </Dialog>
      )}
    </>
  );
}
