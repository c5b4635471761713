import { ChevronDown } from "lucide-preact";
import "./controls.css";

interface Field<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

/** `options` has the words for each value. */
type Choice<T extends string> = Field<T> & { options: Record<T, string> };

export function Select<T extends string>({ label, value, options, onChange }: Choice<T>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {Object.entries<string>(options).map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </select>
      <ChevronDown size={14} aria-hidden />
    </label>
  );
}

export function Segments<T extends string>({ label, value, options, onChange }: Choice<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {Object.entries<string>(options).map(([option, words]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option as T)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}

export function Checkbox({ label, value, onChange }: Field<boolean>) {
  return (
    <label class="field">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

/** A slider, and a box that takes any number or, for no limit, none. */
export function Amount({ label, value, onChange, max, step, unlimited }: Field<number | null> & AmountScale) {
  const read = ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
    onChange(currentTarget.value === "" ? null : currentTarget.valueAsNumber);
  return (
    <div class="amount">
      <label class="field">
        <span>{label}</span>
        <input type="number" min={0} placeholder="Any" value={value ?? ""} onInput={read} />
      </label>
      <input type="range" aria-label={label} min={0} max={max} step={step} value={value ?? unlimited} onInput={read} />
    </div>
  );
}

interface AmountScale {
  max: number;
  step: number;
  /** Where the slider rests when there is no limit. */
  unlimited: number;
}
