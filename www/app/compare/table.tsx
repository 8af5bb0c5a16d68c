import type { JSX } from "preact";
import { toCsv } from "pulselab";
import { download, forSpreadsheets } from "../files/save.js";
import { Button } from "../ui/buttons.js";
import { Symbols } from "../ui/symbols.js";
import type { Outcome } from "./study.js";

export interface Column<T> {
  title: string;
  of: (outcome: Outcome<T>) => number | string | undefined;
  /** Decimal places on the page. The CSV has them all. */
  places?: number;
  /** Marks the highest. */
  isScore?: boolean;
}

export interface Row<T> {
  /** One for each heading. */
  names: string[];
  /** Absent until it has run. */
  outcome?: Outcome<T>;
}

export const TIME: Column<{ milliseconds: number }> = { title: "Time, ms", of: (one) => one.milliseconds, places: 0 };

interface Props<T> {
  title: string;
  fileName: string;
  headings: string[];
  columns: Column<T>[];
  rows: Row<T>[];
}

export function Table<T>({ title, fileName, headings, columns, rows }: Props<T>): JSX.Element {
  async function save(): Promise<void> {
    const hasProblem = rows.some(({ outcome }) => outcome?.problem);
    const lines = rows.map(({ names, outcome }) => [
      ...names,
      ...columns.map(({ of }) => of(outcome!) ?? ""),
      ...(hasProblem ? [outcome?.problem ?? ""] : []),
    ]);
    const header = [...headings, ...columns.map((column) => column.title), ...(hasProblem ? ["Problem"] : [])];
    await download(`${fileName}.csv`, forSpreadsheets(await toCsv([header, ...lines])));
  }

  /** Rows compete with those that share every name but the last. */
  const isBest = ({ of }: Column<T>, row: Row<T>): boolean =>
    rows.every(
      ({ names, outcome }) =>
        String(names.slice(0, -1)) !== String(row.names.slice(0, -1)) ||
        !outcome ||
        !(Number(of(outcome)) > Number(of(row.outcome!))),
    );

  function cell(column: Column<T>, row: Row<T>): JSX.Element {
    const value = row.outcome && column.of(row.outcome);
    return (
      <td key={column.title} class={value !== undefined && column.isScore && isBest(column, row) ? "best" : undefined}>
        {typeof value === "number" ? value.toFixed(column.places ?? 4) : (value ?? "…")}
      </td>
    );
  }

  return (
    <section class="card stack">
      <div class="row spread heading">
        <h2>{title}</h2>
        <Button icon="download" look="quiet" disabled={rows.some(({ outcome }) => !outcome)} onClick={save}>
          CSV<span class="unseen"> of {title}</span>
        </Button>
      </div>
      <div class="scroller" role="group" aria-label={title} tabIndex={0}>
        <table aria-label={title}>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading} scope="col" class="words">
                  {heading}
                </th>
              ))}
              {columns.map((column) => (
                <th key={column.title} scope="col">
                  <Symbols text={column.title} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={String(row.names)}>
                {row.names.map((name, index) => (
                  <th key={index} scope="row" class="words">
                    {name}
                  </th>
                ))}
                {row.outcome?.problem ? (
                  <td class="words problem" colSpan={columns.length}>
                    {row.outcome.problem}
                  </td>
                ) : (
                  columns.map((column) => cell(column, row))
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
