import { Undo2, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { notice } from "../state/notice.ts";
import { Button } from "../ui/Button.tsx";
import { ToneIcon } from "../ui/Verdict.tsx";

const SHOWN_MS = 5000;

function dismiss() {
  notice.value = null;
}

export function Toast() {
  const shown = notice.value;

  // What needs reading or may need undoing stays until it is dismissed.
  useEffect(() => {
    if (!shown || shown.isError || shown.undo) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <aside aria-label="Notice" aria-live="polite">
      {shown && (
        <div class="toast">
          <ToneIcon tone={shown.isError ? "error" : "success"} />
          <p>{shown.message}</p>
          {shown.undo && <Button icon={Undo2} label="Undo" onClick={shown.undo} />}
          <Button icon={X} label="Dismiss" isCompact onClick={dismiss} />
        </div>
      )}
    </aside>
  );
}
