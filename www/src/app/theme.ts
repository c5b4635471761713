import { computed, effect, signal } from "@preact/signals";

const KEY = "capsift-theme";
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", ({ matches }) => {
  systemIsDark.value = matches;
});

/** Null until one is chosen, and the system's is followed. */
const chosen = signal(withStorage((storage) => storage.getItem(KEY)));
effect(() => {
  document.documentElement.dataset.theme = chosen.value ?? "system";
});

export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

export function toggleTheme(): void {
  const theme = isDark.value ? "light" : "dark";
  chosen.value = theme;
  withStorage((storage) => storage.setItem(KEY, theme));
}

/** A browser may forbid storage. A choice then lasts as long as the page. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
