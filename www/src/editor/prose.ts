import { render } from "preact";
import { Prose } from "../ui/Prose.tsx";

/** The engine's words, as an element for a tooltip. */
export function proseElement(tag: string, text: string): HTMLElement {
  const element = document.createElement(tag);
  render(Prose({ text }), element);
  return element;
}
