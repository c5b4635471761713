import type { LucideIcon } from "lucide-preact";
import "./controls.css";

interface Props {
  label: string;
  onClick: () => void;
  icon?: LucideIcon;
  /** Shows the icon alone. */
  isCompact?: boolean;
  isPrimary?: boolean;
  /** Counts each of several quick clicks. */
  isRepeatable?: boolean;
  /** Shown after the label, unless it is 0. */
  count?: number;
}

export function Button({ label, icon: Icon, isCompact, isPrimary, isRepeatable, count, onClick }: Props) {
  // By the second click of a double click another button may be here, such as the next fix.
  const press = ({ detail }: MouseEvent) => (detail < 2 || isRepeatable) && onClick();
  const look = isCompact ? "compact" : isPrimary ? "primary" : "";
  return (
    <button type="button" class={`button ${look}`} title={isCompact ? label : undefined} onClick={press}>
      {Icon && <Icon size={15} aria-hidden />}
      <span class={isCompact ? "unseen" : undefined}>{label}</span>
      {!!count && (
        <span class="count" aria-hidden>
          {count}
        </span>
      )}
    </button>
  );
}
