import type { JSX } from "preact";
import { Symbols } from "../ui/symbols.js";
import { Thumbnail } from "../viewer/thumbnail.js";
import type { Outcome } from "./study.js";

interface Props {
  title: string;
  note?: string;
  outcome?: Outcome<{ thumbnail: ImageBitmap }>;
  onClick: () => void;
}

export function Tile({ title, note, outcome, onClick }: Props): JSX.Element {
  return (
    <li>
      <button type="button" disabled={!outcome?.thumbnail} onClick={onClick}>
        <Thumbnail bitmap={outcome?.thumbnail} />
        {title}
        <small>{outcome?.problem ? "No result" : <Symbols text={note ?? "…"} />}</small>
      </button>
    </li>
  );
}
