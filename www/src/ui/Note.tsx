import type { ComponentChildren } from "preact";
import { Prose } from "./Prose.tsx";

/** What qualifies a banner, right below it, with the buttons that act on it. */
export function Note({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="note">
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}
