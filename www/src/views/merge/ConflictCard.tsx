import type { Side } from "capsift/slim";
import { Circle, CircleCheck } from "lucide-preact";
import type { Asked } from "../../engine/jobs/merge.ts";
import { describeSkill } from "./skill.ts";

const SIDES: Side[] = ["ours", "theirs"];

interface Props {
  /** One conflict, or the entries that want one folder. */
  question: Asked[];
  onPick: (side: Side) => void;
}

export const isTicked = (question: Asked[], side: Side) =>
  question.every(({ picked, overruled }) => picked === side && !overruled);

export function ConflictCard({ question, onPick }: Props) {
  const keys = question.map(({ key }) => key).join(" and ");
  const isClash = question.length > 1;
  const isSpliced = question.some(({ reason }) => reason === "mixed-by-git");
  const overruled = question.find((one) => one.overruled)?.overruled;
  const cause = question.some(({ picked }) => picked) ? "a later pick" : "the strategy";
  const describe = (side: Side) =>
    question.map((conflict) => {
      const [own, other] = [conflict[side], conflict[side === "ours" ? "theirs" : "ours"]];
      const text = (conflict.skill !== undefined && describeSkill(own, other)) || difference(own, other);
      if (!isClash) return text;
      return conflict[side] === null ? `Drops ${conflict.key}` : `Keeps ${conflict.key}\n${text.replace(/^/gm, "  ")}`;
    });
  return (
    <li class="conflict">
      <p>
        <code>{keys}</code>{" "}
        <span>{isClash ? "would share a folder, so only one can stay there" : question[0]?.detail}</span>{" "}
        {overruled && (
          <span class="badge" data-tone="info">
            {overruled}, by {cause}
          </span>
        )}
      </p>
      <fieldset aria-label={keys} disabled={isSpliced}>
        {SIDES.map((side) => (
          // The second click of a double click would take the pick back.
          <button
            key={side}
            type="button"
            aria-pressed={isTicked(question, side)}
            onClick={({ detail }) => detail < 2 && onPick(side)}
          >
            <strong>
              {isTicked(question, side) ? <CircleCheck size={16} aria-hidden /> : <Circle size={16} aria-hidden />}
              Take {side}
            </strong>
            <code>{describe(side).sort().join("\n")}</code>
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
