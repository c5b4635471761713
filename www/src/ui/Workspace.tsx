import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { EXAMPLES } from "../examples/index.ts";
import type { View } from "../state/inputs.ts";
import { focusRequests, openExample, workIn } from "../state/store.ts";
import { Select } from "./fields.tsx";
import { History } from "./History.tsx";
import "./workspace.css";

interface Props {
  view: View;
  title: string;
  summary: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** What every view has: a line on its job, a choice of examples, its history, and its panels. */
export function Workspace({ view, title, summary, tools, children }: Props) {
  const { example } = workIn(view);
  const names = Object.fromEntries(EXAMPLES[view].map(({ name }) => [name, name]));

  function load(name: string) {
    const found = EXAMPLES[view].find((example) => example.name === name);
    if (found) openExample(view, found);
  }

  const main = useRef<HTMLElement>(null);
  const answered = useRef(focusRequests.peek());
  useLayoutEffect(() => {
    if (answered.current === focusRequests.peek()) return;
    answered.current = focusRequests.peek();
    const editor = main.current?.querySelector(".editor")?.shadowRoot?.querySelector<HTMLElement>(".cm-content");
    (editor ?? main.current)?.focus({ preventScroll: true });
  }, [focusRequests.value]);

  return (
    <main class="workspace" ref={main} tabIndex={-1}>
      <div class="intro">
        <div>
          <h1>{title}</h1>
          <p>{summary}</p>
        </div>
        <div class="tools">
          <Select
            label="Example"
            value={example ?? ""}
            options={example ? names : { "": "Choose…", ...names }}
            onChange={load}
          />
          {tools}
          <History view={view} />
        </div>
      </div>
      {children}
    </main>
  );
}
