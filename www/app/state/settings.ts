import { batch, computed, signal } from "@preact/signals";
import {
  type CompleteSegmentOptions,
  type Format,
  type FuseDefaults,
  fuseDefaults,
  type FuseOptions,
  segmentDefaults,
  type SegmentOptions,
} from "pulselab";

const BATCH_DEFAULTS = {
  /** Whether every image takes the tuning of the one that is open in Segment. */
  sharedTuning: false,
  overlay: true,
  labels: false,
  fusedFormat: "png" as Format,
};

export type Tool = "segment" | "fuse";

/** What is set for any image. What belongs to one image, such as its strokes, is in edits.ts. */
export interface Settings {
  segment: SegmentOptions;
  fuse: FuseOptions;
  batch: Partial<typeof BATCH_DEFAULTS>;
}

interface Complete {
  segment: CompleteSegmentOptions;
  fuse: FuseOptions & { [K in "paper" | "focus" | "multimodal"]-?: NonNullable<FuseOptions[K]> };
  batch: typeof BATCH_DEFAULTS;
}

type Tree = Record<string, unknown>;

export const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `base`, with `changes` laid over it at every depth. A change to `undefined` removes a value. */
export function merged<T extends object>(base: T, changes: T): T {
  const entries = Object.entries({ ...base, ...changes }).map(([key, value]) => {
    const before = (base as Tree)[key];
    return [key, isTree(before) && isTree(value) ? merged(before, value) : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null)) as T;
}

/** What `tree` has that `base` does not. */
function difference<T extends object>(tree: T, base: T): T {
  const entries = Object.entries(tree).flatMap(([key, value]: [string, unknown]) => {
    const usual = (base as Tree)[key];
    const left = isTree(value) && isTree(usual) ? difference(value, usual) : value;
    const same = JSON.stringify(value) === JSON.stringify(usual) || (isTree(usual) && JSON.stringify(left) === "{}");
    return same ? [] : [[key, left]];
  });
  return Object.fromEntries(entries) as T;
}

/** The engine's own defaults. They are there before any view but the first page is shown. */
export const defaults = signal<{ segment: SegmentOptions; fuse: FuseDefaults }>();

export async function loadDefaults(): Promise<void> {
  if (defaults.peek()) return;
  // Together, which also starts two workers before the first drop needs them.
  const [segment, fuse] = await Promise.all([segmentDefaults(), fuseDefaults()]);
  defaults.value = { segment, fuse };
}

const usual = (): Settings => ({
  segment: defaults.value!.segment,
  fuse: defaults.value!.fuse.options,
  batch: BATCH_DEFAULTS,
});

/** What the user has set. */
export const chosen = signal<Partial<Settings>>({});

/** The defaults, with what the user has set laid over them. */
export const settings = computed(() => merged<Partial<Settings>>(usual(), chosen.value) as Complete);

export function change(changes: Partial<Settings>): void {
  chosen.value = difference<Partial<Settings>>(merged<Partial<Settings>>(settings.value, changes), usual());
}

export function reset(tool: keyof Settings): void {
  chosen.value = merged(chosen.value, { [tool]: undefined });
}

/** The engine checks its own options, but a batch is the page's. */
function checkBatch(given: Settings["batch"] = {}): void {
  for (const [name, value] of Object.entries(given) as [string, unknown][]) {
    const allowed: unknown[] = name === "fusedFormat" ? ["png", "tiff", "jpeg"] : [true, false];
    if (!Object.hasOwn(BATCH_DEFAULTS, name)) throw new Error(`batch.${name} is not a setting.`);
    if (!allowed.includes(value)) throw new Error(`batch.${name} must be one of ${allowed.join(", ")}.`);
  }
}

/** Takes on settings from outside, if the engine accepts every one of them. `alongside` joins the same run. */
export async function adopt(given: Partial<Settings>, alongside?: () => void): Promise<void> {
  checkBatch(given.batch);
  await Promise.all([loadDefaults(), segmentDefaults(given.segment), fuseDefaults(given.fuse)]);
  batch(() => {
    for (const tool of Object.keys(given) as (keyof Settings)[]) reset(tool);
    change(given);
    alongside?.();
  });
}
