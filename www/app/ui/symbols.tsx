import type { JSX } from "preact";

/** One of the page's own labels, with "V_L" set as a subscript and "Q^AB/F" as a superscript. */
export function Symbols({ text }: { text: string }): JSX.Element {
  const parts = text.split(/([_^][^\s,]+)/);
  return (
    <>
      {parts.map((part, index) => {
        const Script = part[0] === "_" ? "sub" : "sup";
        return index % 2 ? <Script key={index}>{part.slice(1)}</Script> : part;
      })}
    </>
  );
}
