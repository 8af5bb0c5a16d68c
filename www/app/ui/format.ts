const FOUR_DIGITS = {
  maximumSignificantDigits: 4,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
} as const;
/** Made on first use, since it takes as long as the rest of the page's start. */
let format: Intl.NumberFormat | undefined;

/** A measurement, to four significant digits or to the unit. */
export const figure = (value: number): string =>
  Number.isFinite(value) ? (format ??= new Intl.NumberFormat("en", FOUR_DIGITS)).format(value) : "–";

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const duration = (seconds: number): string =>
  seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;

/** A pixel's samples. Single precision holds seven digits. */
export const samples = (values: Iterable<number>): string =>
  [...values].map((value) => Number(value.toPrecision(7))).join(" ");
