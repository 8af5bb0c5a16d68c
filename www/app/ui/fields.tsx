import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Symbols } from "./symbols.js";

interface Field<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  disabled?: boolean;
}

export type Options<T> = readonly (readonly [value: T, label: string])[];

/** A few options, side by side. */
export function Choice<T>({
  label,
  value,
  options,
  onChange,
  disabled,
  bare,
}: Field<T> & { options: Options<T>; bare?: boolean }): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choice" disabled={disabled}>
      <legend class={bare ? "unseen" : undefined}>{label}</legend>
      <div>
        {options.map(([option, text]) => (
          <label key={text}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Select<T>({
  label,
  value,
  options,
  onChange,
  disabled,
}: Field<T> & { options: Options<T> }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        disabled={disabled}
        value={options.findIndex(([option]) => option === value)}
        onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
      >
        {options.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Toggle({ label, value, onChange, disabled }: Field<boolean>): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        type="checkbox"
        role="switch"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

interface SliderProps extends Field<number> {
  min: number;
  max: number;
  step?: number;
  /** The value in words. */
  text?: string;
  /** What the two ends mean. */
  ends?: [string, string];
  /** Buttons that belong to it. */
  children?: ComponentChildren;
}

export function Slider({
  label,
  value,
  text = String(value),
  ends,
  onChange,
  children,
  ...range
}: SliderProps): JSX.Element {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>
        <Symbols text={label} />
      </label>
      <span class="value">
        {children}
        {text}
      </span>
      <input
        id={id}
        type="range"
        {...range}
        value={value}
        aria-valuetext={text}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      {ends?.map((end, index) => (
        <small key={index}>{end}</small>
      ))}
    </div>
  );
}

interface NumberProps extends Field<number | undefined> {
  /** What an empty field means. */
  placeholder?: string;
  unit?: string;
}

/** It leaves the range to the engine, whose message names the limits. */
export function NumberField({ label, value, onChange, unit, ...rest }: NumberProps): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  // Set only when it changes, so that a render during typing does not put the old value back.
  useLayoutEffect(() => void (input.current!.value = String(value ?? "")), [value]);
  return (
    <div class="field">
      <label for={id}>
        <Symbols text={label} /> {unit && <small>{unit}</small>}
      </label>
      <input
        ref={input}
        id={id}
        type="number"
        step="any"
        {...rest}
        onChange={({ currentTarget: input }) => {
          if (input.reportValidity()) onChange(input.value === "" ? undefined : input.valueAsNumber);
        }}
      />
    </div>
  );
}

/** Detail, which is rendered and computed only when asked for. */
export function Section({
  title,
  note,
  open = false,
  children,
}: {
  title: string;
  note?: string;
  open?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const isOpen = useSignal(open);
  function toggle(event: Event): void {
    // The element's own toggle event comes a task late, so it would first open empty.
    event.preventDefault();
    isOpen.value = !isOpen.value;
  }
  return (
    <details class="section" open={isOpen.value}>
      <summary onClick={toggle}>
        {title} {note && <small>{note}</small>}
      </summary>
      {isOpen.value && <div class="stack">{children}</div>}
    </details>
  );
}

export function Facts({ facts }: { facts: [name: string, value: string][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>
            <Symbols text={name} />
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The options that a record of labels gives. */
export const optionsOf = <T extends string>(labels: Partial<Record<T, string>>): Options<T> =>
  Object.entries(labels) as [T, string][];
