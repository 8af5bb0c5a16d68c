import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { MeasuredObject, ObjectColumn, Segmentation } from "pulselab";
import { useAnswer } from "../state/ask.js";
import { IconButton } from "../ui/buttons.js";
import { Histogram } from "../ui/chart.js";
import { figure } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { look, type Segmenter } from "./model.js";

/** As data.css sets it. */
const ROW_HEIGHT = 32;
/** Rows are fetched three pages at a time: the one in sight and its neighbours. */
const PAGE = 20;

type Heading = [column: ObjectColumn, title: string, unit?: string];

function columnsOf({ unit, slices }: Segmentation): Heading[] {
  const columns: Heading[] = [
    ["id", "Number"],
    ["slice", "Slice"],
    ["area", "Area", `${unit}²`],
    ["perimeter", "Perimeter", unit],
    ["equivalentDiameter", "Diameter", unit],
    ["feretDiameter", "Feret", `max, ${unit}`],
    ["minFeretDiameter", "Feret", `min, ${unit}`],
    ["circularity", "Circularity"],
    ["meanIntensity", "Intensity", "mean"],
    ["centroidX", "x", unit],
    ["centroidY", "y", unit],
  ];
  return columns.filter(([column]) => column !== "slice" || slices.length > 1);
}

const cellOf = (object: MeasuredObject, column: ObjectColumn): string =>
  figure(object[column] + Number(column === "slice"));

/** The table of objects, of which only the rows in sight are fetched, and the histogram of their sizes. */
export function Objects({ model, result }: { model: Segmenter; result: Segmentation }): JSX.Element {
  const { job } = model;
  const sorting = useSignal({ sortBy: "id" as ObjectColumn, descending: false });
  const page = useSignal(0);
  const scroller = useRef<HTMLDivElement>(null);
  const query = sorting.value;
  const selected = model.selected.value;
  const from = Math.max(0, Math.min(page.value, Math.floor(result.count / PAGE)) - 1) * PAGE;

  const fetched = useAnswer(
    job,
    async (one) => ({ from, of: one, rows: await one.objects({ ...query, offset: from, limit: 3 * PAGE }) }),
    [query, from],
  );
  const sizes = useAnswer(job, (one) => one.histogram());
  const place = useAnswer(job, async (one) => selected && one.rowOf(selected.id, query), [selected]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    if (place === undefined) return;
    const top = place * ROW_HEIGHT;
    if (top >= element.scrollTop && top + 2.5 * ROW_HEIGHT <= element.scrollTop + element.clientHeight) return;
    element.scrollTop = top + ROW_HEIGHT - element.clientHeight / 2;
    page.value = Math.floor(element.scrollTop / ROW_HEIGHT / PAGE);
  }, [place]);

  function sort(sortBy: ObjectColumn): void {
    sorting.value = { sortBy, descending: query.sortBy === sortBy && !query.descending };
    scroller.current!.scrollTop = page.value = 0;
  }

  const columns = columnsOf(result);
  const { rows = [], from: first = 0 } = fetched ?? {};
  const spacer = (count: number): JSX.Element => (
    <tr aria-hidden="true" style={{ height: `${Math.max(count, 0) * ROW_HEIGHT}px` }} />
  );
  return (
    <section class="drawer" aria-label="Measurements">
      <div class="measurements">
        <div
          class="scroller"
          ref={scroller}
          onScroll={(event) => (page.value = Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / PAGE))}
        >
          <table class="objects" aria-label="Objects" aria-rowcount={result.count + 1}>
            <thead>
              <tr aria-rowindex={1}>
                {columns.map(([column, title, unit]) => (
                  <th
                    key={column}
                    scope="col"
                    aria-sort={column === query.sortBy ? (query.descending ? "descending" : "ascending") : undefined}
                  >
                    <button type="button" class="quiet" onClick={() => sort(column)}>
                      <span>
                        {title} <small>{unit}</small>
                      </span>
                      {column === query.sortBy && <Icon name={query.descending ? "down" : "up"} />}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {spacer(first)}
              {rows.map((object, index) => (
                <tr
                  key={object.id}
                  aria-rowindex={first + index + 2}
                  class={object.id === selected?.id ? "chosen" : undefined}
                  onClick={() => fetched?.of === result && model.select(object)}
                >
                  <th scope="row">
                    <button
                      type="button"
                      class="quiet"
                      aria-label={`Object ${object.id}`}
                      aria-pressed={object.id === selected?.id}
                    >
                      {object.id}
                    </button>
                  </th>
                  {columns.slice(1).map(([column]) => (
                    <td key={column}>{cellOf(object, column)}</td>
                  ))}
                </tr>
              ))}
              {spacer(result.count - first - rows.length)}
            </tbody>
          </table>
        </div>
        {sizes?.counts.length ? (
          <Histogram title="Objects by size" across={`area, ${result.unit}²`} {...sizes} />
        ) : null}
      </div>
      <IconButton icon="close" label="Close the measurements" onClick={() => (look.table.value = false)} />
    </section>
  );
}
