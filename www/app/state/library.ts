// The files that are open, and which view shows them.
import { computed, signal } from "@preact/signals";
import { type FrameInfo, inspect } from "pulselab";
import type { Incoming } from "../files/intake.js";
import { naturally } from "../files/names.js";

export interface Item extends Incoming {
  frames: FrameInfo[];
}

export interface Refused extends Incoming {
  error: Error & { code?: string };
}

export interface Library {
  /** In natural order, or a DICOM series by position. */
  items: Item[];
  refused: Refused[];
  /** Whether the files of a series are segmented together, as one volume. */
  series: boolean;
  /** What the user has picked out of several: an image to segment, and a group to fuse. */
  image?: Item;
  group?: Item[];
}

export const VIEWS = ["home", "segment", "fuse", "batch", "compare-segment", "compare-fuse", "optimiser"] as const;
export type View = (typeof VIEWS)[number];

export const view = signal<View>("home");
export const library = signal<Library>({ items: [], refused: [], series: false });
export const items = computed(() => library.value.items);

const isSeries = computed(() => library.value.series);
const image = computed(() => library.value.image ?? items.value[0]);
export const segmentSources = computed(() => {
  if (!image.value) return [];
  return isSeries.value ? seriesIn(items.value).find((slices) => slices.includes(image.value))! : [image.value];
});
export const fuseSources = computed(() => library.value.group ?? items.value);

/** The files of each DICOM series. Files of other formats count as one series. */
export function seriesIn(some: Item[]): Item[][] {
  const ids = new Set(some.map(({ frames }) => frames[0].series));
  return [...ids].map((id) => some.filter(({ frames }) => frames[0].series === id));
}

/** The files in the order in which the engine takes them: the slices of a DICOM series by position. */
async function inPosition(some: Item[], signal?: AbortSignal): Promise<Item[]> {
  if (some.length < 2 || some[0].frames[0].series === undefined) return some;
  const frames = await inspect(filesOf(some), { signal });
  return [...new Set(frames.map(({ source }) => some[source]))];
}

export function pickOut(choice: Partial<Pick<Library, "series" | "image" | "group">>): void {
  library.value = { ...library.value, ...choice };
}

export const filesOf = (some: Incoming[]): File[] => some.map(({ file }) => file);
export const framesIn = (some: Item[]): FrameInfo[] => some.flatMap(({ frames }) => frames);
const byPath = (a: Incoming, b: Incoming): number => naturally(a.path, b.path);

/** Reads each file's header by itself, so that a bad one spoils no other. */
export async function examine(incoming: Incoming[], signal?: AbortSignal): Promise<Pick<Library, "items" | "refused">> {
  const examined = await Promise.all(
    incoming.toSorted(byPath).map((one) =>
      inspect([one.file], { signal }).then(
        (frames): Item => ({ ...one, frames }),
        (error: Error): Refused => ({ ...one, error }),
      ),
    ),
  );
  const series = seriesIn(examined.filter((one) => "frames" in one));
  // A series that cannot be one volume says so when it is segmented.
  const ordered = await Promise.all(series.map((slices) => inPosition(slices, signal).catch(() => slices)));
  signal?.throwIfAborted();
  return { items: ordered.flat(), refused: examined.filter((one) => "error" in one) };
}

/** A file that came along in a folder and was never meant as an image, such as Thumbs.db or notes. */
export const isStray = ({ path, error }: Refused): boolean =>
  error.code === "not-an-image" &&
  (/(^|\/)\./.test(path) || !/\.(png|jpe?g|tiff?|bmp|gif|webp|p[bgpn]m|dcm|hei[cf]|avif)$/i.test(path));
