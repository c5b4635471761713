import { Copy, Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { hasContent } from "../files/paths.ts";
import { notice, reportFailure } from "../state/notice.ts";
import { linkTo, type Shared } from "../state/sharing.ts";
import { currentView } from "../state/store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { List } from "../ui/List.tsx";
import { count } from "../ui/words.ts";

export function Share() {
  const [shown, setShown] = useState<Shared & { isByHand?: boolean }>();

  async function copy(shared: Shared) {
    try {
      await navigator.clipboard.writeText(shared.link);
      notice.value = { message: "Copied a link. Whoever has it can read this view’s input." };
      setShown(undefined);
    } catch {
      setShown({ ...shared, isByHand: true });
    }
  }

  /** The files of a folder are not all on screen, so they are listed first. */
  async function share() {
    const shared = await linkTo(currentView.value);
    if (shared.files.length > 0) setShown(shared);
    else await copy(shared);
  }

  const whole = shown?.files.filter(hasContent) ?? [];
  const names = (shown?.files.length ?? 0) - whole.length;
  return (
    <>
      <Button icon={Link} label="Share" onClick={() => share().catch(reportFailure)} />
      {shown && (
        <Dialog title="Share" onClose={() => setShown(undefined)}>
          <p>
            Whoever has the link can read this view’s input
            {whole.length > 0 && `, with ${count(whole.length, "file")} in full`}
            {names > 0 && ` and the ${names === 1 ? "name" : "names"} of ${count(names, "other")}`}.
          </p>
          {whole.length > 0 && (
            <List items={whole} isScrolled>
              {({ path }) => (
                <li key={path}>
                  <code>{path}</code>
                </li>
              )}
            </List>
          )}
          {shown.isByHand && (
            <label class="field">
              <span>Copy it from here</span>
              <input type="text" readOnly value={shown.link} onFocus={(event) => event.currentTarget.select()} />
            </label>
          )}
          <Button icon={Copy} label="Copy the link" isPrimary onClick={() => copy(shown)} />
        </Dialog>
      )}
    </>
  );
}
