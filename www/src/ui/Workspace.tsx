import type { ComponentChildren } from "preact";
import type { Examples } from "../examples/example.ts";
import type { View } from "../state/inputs.ts";
import { notice } from "../state/notice.ts";
import { edit, inputs, replace } from "../state/store.ts";
import { Select } from "./fields.tsx";
import "./workspace.css";

interface Props<V extends View> {
  view: V;
  title: string;
  summary: string;
  examples: Examples<V>;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** What every view has: a line on its job, a choice of examples, and its panels. */
export function Workspace<V extends View>({ view, title, summary, examples, tools, children }: Props<V>) {
  const shown = examples.find(({ input }) => isSame(input, inputs.value[view]));
  const names = Object.fromEntries(examples.map(({ name }) => [name, name]));

  function load(name: string) {
    const example = examples.find((example) => example.name === name);
    if (!example) return;
    const hasNothingToLose = shown && !notice.value?.undo;
    if (hasNothingToLose) edit(view, example.input);
    else replace(view, example.input, `Opened the example “${name}”.`);
  }

  return (
    <main class="workspace">
      <div class="intro">
        <div>
          <h1>{title}</h1>
          <p>{summary}</p>
        </div>
        <div class="tools">
          <Select
            label="Example"
            value={shown?.name ?? ""}
            options={shown ? names : { "": "Choose…", ...names }}
            onChange={load}
          />
          {tools}
        </div>
      </div>
      {children}
    </main>
  );
}

/** An edit makes a new object, and keeps the fields that it does not change. */
function isSame<T extends object>(example: T, input: T): boolean {
  return Object.entries(example).every(([field, value]) => input[field as keyof T] === value);
}
