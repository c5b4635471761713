import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { isReading } from "../files/pick.ts";
import { notice } from "../state/notice.ts";
import { focusRequests } from "../state/store.ts";
import { Button } from "../ui/Button.tsx";
import { ToneIcon } from "../ui/Verdict.tsx";

const SHOWN_MS = 5000;

function dismiss() {
  notice.value = null;
}

// The button that was pressed goes with the notice, and the focus would go with it.

function act(action?: () => void) {
  action?.();
  focusRequests.value++;
}

function close() {
  dismiss();
  document.querySelector("main")?.focus({ preventScroll: true });
}

export function Toast() {
  const shown = notice.value;

  // What needs reading or may need undoing stays until it is dismissed.
  useEffect(() => {
    if (!shown || shown.isError || shown.isKept || shown.action) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <aside aria-label="Notice" aria-live="polite">
      {isReading.value && <p class="reading">Reading the files…</p>}
      {shown && !isReading.value && (
        <div class="toast">
          <ToneIcon tone={shown.isError ? "error" : "info"} />
          <p>{shown.message}</p>
          {shown.action && <Button label={shown.action.label} onClick={() => act(shown.action?.run)} />}
          <Button icon={X} label="Dismiss" isCompact onClick={close} />
        </div>
      )}
    </aside>
  );
}
