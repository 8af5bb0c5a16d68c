import type { ComponentChildren, JSX } from "preact";
import type { SizeHistogram } from "pulselab";
import { figure } from "./format.js";

type Range = [least: number, most: number];

/** Where a value lies in its range, from 0 to 100. */
const along = ([least, most]: Range, value: number): number => (100 * (value - least)) / (most - least || 1);

interface FrameProps {
  title: string;
  legend?: string[];
  across: string;
  x: Range;
  y: Range;
  /** Shapes in a square of 100, with y upwards. */
  children: ComponentChildren;
}

function Frame({ title, legend, across, x, y, children }: FrameProps): JSX.Element {
  const [[left, right], [bottom, top]] = [x.map(figure), y.map(figure)];
  return (
    <figure class="chart">
      <figcaption class="row">
        {title}
        {legend?.map((name, series) => (
          <small key={name}>
            <span class={`swatch series-${series}`} /> {name}
          </small>
        ))}
      </figcaption>
      <div class="plot" role="img" aria-label={`${title}: ${bottom} to ${top}, by ${across} from ${left} to ${right}`}>
        <div class="up">
          <span>{top}</span>
          <span>{bottom}</span>
        </div>
        <svg viewBox="0 -100 100 100" preserveAspectRatio="none">
          <g transform="scale(1 -1)">{children}</g>
        </svg>
        <div class="across">
          <span>{left}</span>
          <span>{across}</span>
          <span>{right}</span>
        </div>
      </div>
    </figure>
  );
}

export interface Curve {
  /** Its place in the legend. */
  series: number;
  /** One for each generation. */
  values: number[];
}

export function Curves({ title, legend, curves }: { title: string; legend: string[]; curves: Curve[] }): JSX.Element {
  const values = curves.flatMap((curve) => curve.values).filter(Number.isFinite);
  const y: Range = [Math.min(...values), Math.max(...values)];
  const x: Range = [0, Math.max(1, ...curves.map((curve) => curve.values.length - 1))];
  return (
    <Frame {...{ title, legend, x, y }} across="generation">
      {curves.map(({ series, values }, index) => {
        const points = values.flatMap((value, at) => (Number.isFinite(value) ? [[along(x, at), along(y, value)]] : []));
        return (
          <g key={index} class={`series-${series}`}>
            <polyline points={points.join(" ")} />
            {points.length > 0 && <path class="dot" d={`M${points.at(-1)}h0.001`} />}
          </g>
        );
      })}
    </Frame>
  );
}

export function Histogram({
  title,
  across,
  edges,
  counts,
}: SizeHistogram & { title: string; across: string }): JSX.Element {
  const y: Range = [0, Math.max(...counts)];
  const width = 100 / counts.length;
  return (
    <Frame {...{ title, across, y }} x={[edges[0], edges.at(-1)!]}>
      {counts.map((count, bin) => (
        <rect key={bin} x={bin * width + 0.3} width={width - 0.6} height={along(y, count)}>
          <title>{`${count} from ${figure(edges[bin])} to ${figure(edges[bin + 1])}`}</title>
        </rect>
      ))}
    </Frame>
  );
}
