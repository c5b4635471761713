import { saving } from "../state/storage.ts";
import { ToneIcon } from "../ui/Verdict.tsx";

/** It stays for as long as anything is unsaved, since a notice would be missed or dismissed. */
export function SavingAlert() {
  if (saving.value !== "failed") return null;
  return (
    <div class="unsaved" data-tone="error" role="alert">
      <ToneIcon tone="error" />
      <p>
        <strong>Your work is not being saved.</strong> The browser’s storage is full, or turned off. Nothing is lost
        while this page stays open: download what you need, or forget some of the history to make room.
      </p>
    </div>
  );
}

export function SavingState() {
  const words = { done: "Your work is saved in this browser", busy: "Saving…", failed: "Not saved" };
  return (
    <p class="saving" data-state={saving.value}>
      {words[saving.value]}
    </p>
  );
}
