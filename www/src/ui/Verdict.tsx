import type { Severity } from "capsift/slim";
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import "./verdict.css";

export type Tone = Severity | "success";

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info, success: CircleCheck };

export function ToneIcon({ tone, size = 16 }: { tone: Tone; size?: number }) {
  const Icon = ICONS[tone];
  return <Icon class="tone-icon" data-tone={tone} size={size} role="img" aria-label={tone} />;
}

export interface Judgement {
  tone: Tone;
  title: string;
  detail?: string;
}

/** A result in one line, which screen readers announce as it changes. */
export function Verdict({ tone, title, detail, children }: Judgement & { children?: ComponentChildren }) {
  return (
    <div class="verdict" data-tone={tone}>
      <ToneIcon tone={tone} size={22} />
      <div role="status">
        <h2>{title}</h2>
        <p>{detail}</p>
      </div>
      {children}
    </div>
  );
}
