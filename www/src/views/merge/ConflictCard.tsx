import type { Conflict, Side } from "capsift/slim";
import { Circle, CircleCheck } from "lucide-preact";

const SIDES: Side[] = ["ours", "theirs"];

interface Props {
  conflict: Conflict;
  picked: Side | undefined;
  onPick: (side: Side) => void;
}

export function ConflictCard({ conflict, picked, onPick }: Props) {
  return (
    <li class="conflict">
      <p>
        <code>{conflict.key}</code> <span>{conflict.detail}</span>
      </p>
      <fieldset aria-label={conflict.key}>
        {SIDES.map((side) => (
          <button key={side} type="button" aria-pressed={side === picked} onClick={() => onPick(side)}>
            <strong>
              {side === picked ? <CircleCheck size={16} aria-hidden /> : <Circle size={16} aria-hidden />}
              Take {side}
            </strong>
            <code>{difference(conflict[side], conflict[side === "ours" ? "theirs" : "ours"])}</code>
          </button>
        ))}
      </fieldset>
    </li>
  );
}

/** The fields of an entry that the other side does not share. */
function difference(entry: unknown, other: unknown): string {
  if (entry === null) return "No entry";
  if (typeof entry !== "object") return JSON.stringify(entry);
  const shared = new Set(linesOf(other));
  const own = linesOf(entry).filter((line) => !shared.has(line));
  return (own.length > 0 ? own : linesOf(entry)).join("\n");
}

function linesOf(entry: unknown): string[] {
  return Object.entries(entry ?? {}).map(([field, value]) => `${field}: ${JSON.stringify(value)}`);
}
