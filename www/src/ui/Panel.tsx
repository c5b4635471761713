import type { ComponentChildren, HTMLAttributes } from "preact";
import "./panel.css";

interface Props extends HTMLAttributes<HTMLElement> {
  title: string;
  caption?: string;
  actions?: ComponentChildren;
}

export function Panel({ title, caption, actions, children, ...attributes }: Props) {
  return (
    <section class="panel" aria-label={title} {...attributes}>
      <header>
        <h2>{title}</h2>
        <p class="caption">{caption}</p>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Section({ title, count, children }: { title: string; count?: number; children: ComponentChildren }) {
  if (count === 0) return null;
  return (
    <div class="section">
      <h3>
        {title} {count && <span class="count">{count.toLocaleString("en")}</span>}
      </h3>
      {children}
    </div>
  );
}
