import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button.tsx";
import { Prose } from "./Prose.tsx";
import "./list.css";

const PAGE = 100;

interface ListProps<T> {
  items: T[];
  /** It scrolls and has no controls, so the keyboard must reach it. */
  isScrolled?: boolean;
  children: (item: T, index: number) => ComponentChildren;
}

/** Draws a long list a page at a time, since thousands of rows would hold up typing. */
export function List<T>({ items, isScrolled, children }: ListProps<T>) {
  const [shown, setShown] = useState(PAGE);
  return (
    <ul class="list" tabIndex={isScrolled ? 0 : undefined}>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li class="row">
          <Button
            label={`Show more (${items.length - shown} left)`}
            isRepeatable
            onClick={() => setShown(shown + PAGE)}
          />
        </li>
      )}
    </ul>
  );
}

interface RowProps {
  name: string;
  detail?: string;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}

export function Row({ name, detail, lead, children }: RowProps) {
  return (
    <li class="row">
      {lead}
      <div>
        <code>{name}</code>{" "}
        <span class="detail">
          <Prose text={detail ?? ""} />
        </span>
      </div>
      {children}
    </li>
  );
}
