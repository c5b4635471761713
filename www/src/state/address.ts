// The fragment of the address is #VIEW, or #VIEW/VERSION/DATA in a share link.

import { isView } from "./inputs.ts";
import { decodeInput, encodeInput } from "./link.ts";
import { notice, reportFailure } from "./notice.ts";
import { currentView, inputs, replace } from "./store.ts";

/** Shows what the address names, now and whenever it changes. */
export async function followAddress(): Promise<void> {
  await openAddress();
  addEventListener("hashchange", openAddress);
  // After an edit a link is out of date, and reloading it would overwrite the edit.
  inputs.subscribe(() => {
    if (location.hash.includes("/")) history.replaceState(null, "", `#${currentView.peek()}`);
  });
}

/** Makes the address a link to the current view and its input, and returns it. */
export async function shareAddress(): Promise<string> {
  const view = currentView.value;
  history.replaceState(null, "", `#${view}/${await encodeInput(inputs.value[view])}`);
  return location.href;
}

async function openAddress(): Promise<void> {
  const [view = "", ...stored] = (location.hash.slice(1) || "check").split("/");
  try {
    if (!isView(view)) throw new Error("This link is damaged. It names no view of the playground.");
    if (view !== currentView.value) notice.value = null;
    currentView.value = view;
    if (stored.length > 0) replace(view, await decodeInput(view, stored.join("/")), "Opened a shared link.");
  } catch (error) {
    reportFailure(error);
  }
}
