/** The engine's words, in which backticks stand around code. All of it stays text. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code class="inline">{part}</code> : part))}</>;
}
