import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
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

interface AmountProps extends Field<string> {
  /** Whether what is typed cannot be used. */
  isInvalid: boolean;
  max: number;
  step: number;
  /** Where the slider rests when there is no limit. */
  unlimited: number;
}

/** A slider, and a box for a number or, for no limit, none. A box of type "number" would hide or change what is typed. */
export function Amount({ label, value, onChange, isInvalid, max, step, unlimited }: AmountProps) {
  const read = ({ currentTarget }: { currentTarget: HTMLInputElement }) => onChange(currentTarget.value);
  const position = /^\d+$/.test(value) ? value : unlimited;
  return (
    <div class="amount">
      <label class="field">
        <span>{label}</span>
        <input
          type="text"
          inputMode="numeric"
          placeholder="Any"
          aria-invalid={isInvalid}
          value={value}
          onInput={read}
        />
      </label>
      <input type="range" aria-label={label} min={0} max={max} step={step} value={position} onInput={read} />
    </div>
  );
}

interface ChipsProps extends Field<string[]> {
  options: string[];
  /** The words for choosing none of them. */
  none: string;
  children?: ComponentChildren;
  /** Whether one of `children` is chosen instead. */
  isOther?: boolean;
}

/** A choice of any number of options. */
export function Chips({ label, value, onChange, options, none, children, isOther }: ChipsProps) {
  const toggle = (one: string) =>
    onChange(value.includes(one) ? value.filter((other) => other !== one) : [...value, one]);
  return (
    <fieldset class="chips" aria-label={label}>
      <button type="button" aria-pressed={value.length === 0 && !isOther} onClick={() => onChange([])}>
        {none}
      </button>
      {children}
      {options.map((one) => (
        <button key={one} type="button" aria-pressed={value.includes(one)} onClick={() => toggle(one)}>
          {one}
        </button>
      ))}
    </fieldset>
  );
}
