// Shapes drawn over the image, in its own coordinates.
import type { JSX } from "preact";
import type { BrushPath } from "pulselab";
import type { Point } from "./camera.js";

export function StrokeMark({ points, radius, colour }: BrushPath & { colour: string }): JSX.Element {
  // The first point twice, so that a dot has a length.
  return (
    <polyline class="stroke" points={[points[0], ...points].join(" ")} stroke={colour} stroke-width={2 * radius} />
  );
}

export function BoxMark({
  from,
  to,
  kind = "box",
}: {
  from: Point;
  to: Point;
  kind?: "box" | "highlight";
}): JSX.Element {
  const outline = `M${from} H${to[0]} V${to[1]} H${from[0]} Z`;
  return (
    <g class={kind}>
      <path d={outline} />
      <path d={outline} />
    </g>
  );
}

/** A numbered point, which keeps its size on screen. */
export function PinMark({ at, number }: { at: Point; number: number }): JSX.Element {
  return (
    <g transform={`translate(${at})`}>
      <g class="pin">
        <circle r="7" />
        <path d="M-11 0H11M0-11V11" />
        <text x="11" y="-9">
          {number}
        </text>
      </g>
    </g>
  );
}
