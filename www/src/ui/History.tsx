import { History as HistoryIcon, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { View } from "../state/inputs.ts";
import { notice, reportFailure } from "../state/notice.ts";
import { forget, type Label, labels, load, MOST_FOR_A_VIEW, readLabels } from "../state/storage.ts";
import { focusRequests, show, workIn } from "../state/store.ts";
import { Button } from "./Button.tsx";
import { Dialog } from "./Dialog.tsx";
import { List, Row } from "./List.tsx";

const time = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium" });

/** The earlier work of a view, from this tab and from others. */
export function History({ view }: { view: View }) {
  const [isOpen, setIsOpen] = useState(false);
  const earlier = labels.value.filter((label) => label.view === view && label.id !== workIn(view).id);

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
      <Button
        icon={HistoryIcon}
        label="History"
        count={earlier.length}
        onClick={() => readLabels().then(() => setIsOpen(true))}
      />
      {isOpen && (
        <Dialog title="History" onClose={() => setIsOpen(false)}>
          <p>
            {earlier.length === 0 && "Nothing is here yet. "}
            When something replaces your work, or its tab is closed, this browser keeps it here: the last{" "}
            {MOST_FOR_A_VIEW} of each view.
          </p>
          <List items={earlier}>
            {(label) => (
              <Row key={label.id} name={label.title} detail={time.format(label.at)}>
                <Button label="Restore" onClick={() => restore(label).catch(reportFailure)} />
                <Button icon={Trash2} label="Forget" isCompact onClick={() => forget(label.id).catch(reportFailure)} />
              </Row>
            )}
          </List>
        </Dialog>
      )}
    </>
  );
}
