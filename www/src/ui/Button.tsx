import type { LucideIcon } from "lucide-preact";
import "./controls.css";

interface Props {
  label: string;
  onClick: () => void;
  icon?: LucideIcon;
  /** Shows the icon alone. */
  isCompact?: boolean;
  isPrimary?: boolean;
  disabled?: boolean;
}

export function Button({ label, icon: Icon, isCompact, isPrimary, ...attributes }: Props) {
  const look = isCompact ? "compact" : isPrimary ? "primary" : "";
  return (
    <button type="button" class={`button ${look}`} title={isCompact ? label : undefined} {...attributes}>
      {Icon && <Icon size={15} aria-hidden />}
      <span class={isCompact ? "unseen" : undefined}>{label}</span>
    </button>
  );
}
