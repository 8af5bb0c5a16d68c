import type { JSX } from "preact";
import { NumberField } from "./fields.js";

interface Props<T> {
  /** The papers' symbols and names, by option. */
  labels: { [K in keyof T]?: string };
  values: T;
  /** A field that is emptied gives `undefined`, which means its default. */
  onChange: (changes: Partial<T>) => void;
}

/** A number field for each of a method's constants. */
export function Constants<T>({ labels, values, onChange }: Props<T>): JSX.Element {
  return (
    <>
      {(Object.keys(labels) as (keyof T & string)[]).map((name) => (
        <NumberField
          key={name}
          label={labels[name]!}
          value={Number((values[name] as number).toPrecision(6))}
          onChange={(value) => onChange({ [name]: value } as Partial<T>)}
        />
      ))}
    </>
  );
}
