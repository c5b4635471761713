// The fragment of the address is #VIEW, or #VIEW/VERSION/DATA in a share link.

import { isView, type View } from "./inputs.ts";
import { decodeInput } from "./link.ts";
import { notice, reportFailure } from "./notice.ts";
import { load } from "./storage.ts";
import { currentView, open, show, workIn, works } from "./store.ts";

/** The stamps of work that is just as a link had it. */
const unedited = new Set<string>();

/** Shows what the address names, now and whenever it changes. */
export async function followAddress(): Promise<void> {
  await openAddress();
  addEventListener("hashchange", openAddress);
  works.subscribe(dropOutdatedLink);
}

/** Which state of which work a view shows. The browser keeps it with the address of a link that has been opened. */
function stampOf(view: View): string {
  const { id, at } = workIn(view);
  return `${id} ${at}`;
}

/** A link stays in the address bar, to be passed on, for as long as the view shows what it holds. */
function dropOutdatedLink(): void {
  const view = currentView.peek();
  if (history.state?.opened && history.state.opened !== stampOf(view)) history.replaceState(null, "", `#${view}`);
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  const [view = "", ...stored] = (hash.slice(1) || "check").split("/");
  try {
    if (!isView(view)) throw new Error("This link is damaged. It names no view of the playground.");
    if (view !== currentView.value && !notice.value?.isError) notice.value = null;
    currentView.value = view;
    if (stored.length === 0) return;
    // Back, Forward and a reload come to a link again, and must not put it over the work done since.
    const opened: string | undefined = history.state?.opened;
    if (opened === stampOf(view)) return void unedited.add(opened);
    if (opened && workIn(view).example === undefined && !unedited.has(stampOf(view))) return dropOutdatedLink();
    history.replaceState(null, "");
    const earlier = opened && (await load(view, opened.split(" ")[0] ?? ""));
    if (earlier && `${earlier.id} ${earlier.at}` === opened) show(earlier);
    else open(view, await decodeInput(view, stored.join("/")), "Opened a shared link.");
    unedited.add(stampOf(view));
    if (location.hash === hash) history.replaceState({ opened: stampOf(view) }, "");
  } catch (error) {
    reportFailure(error);
  }
}
