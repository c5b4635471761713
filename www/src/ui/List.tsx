import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button.tsx";
import "./list.css";

const PAGE = 100;

/** Draws a long list a page at a time, since thousands of rows would hold up typing. */
export function List<T>({ items, children }: { items: T[]; children: (item: T, index: number) => ComponentChildren }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <ul class="list">
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li class="row">
          <Button label={`Show more (${items.length - shown} left)`} onClick={() => setShown(shown + PAGE)} />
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
        <code>{name}</code> <span class="detail">{detail}</span>
      </div>
      {children}
    </li>
  );
}
