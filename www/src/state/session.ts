import * as v from "valibot";
import { Inputs } from "./inputs.ts";
import { inputs } from "./store.ts";

const KEY = "capsift-inputs";

/** Restores this tab's inputs, and saves them whenever it may be about to go. */
export function keepAcrossReloads(): void {
  restore();
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (!save()) event.preventDefault();
  });
}

function restore(): void {
  try {
    inputs.value = v.parse(Inputs, JSON.parse(sessionStorage.getItem(KEY) ?? ""));
  } catch {
    // Nothing usable was saved, so the examples stay.
  }
}

/** False if storage is full or forbidden. */
function save(): boolean {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(inputs.value));
    return true;
  } catch {
    return false;
  }
}
