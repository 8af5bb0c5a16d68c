// Callers' arguments, in the form that workers take.
import { platform } from "#platform";
import { PulselabError } from "./error.js";
import type { Raster, SampleType, SourceHandle } from "./generated/pulselab.js";
import type { Controls } from "./pool.js";

/** Canvas pixels: an `ImageData`, or anything of its shape. */
export interface CanvasPixels {
  width: number;
  height: number;
  data: Uint8ClampedArray;
}

/** Pixels, or a file's bytes. */
export type Source = Raster | CanvasPixels | Blob | Uint8Array;

const SAMPLE_TYPES: Record<string, SampleType | undefined> = {
  Uint8Array: "u8",
  Uint8ClampedArray: "u8",
  Uint16Array: "u16",
  Int16Array: "i16",
  Uint32Array: "u32",
  Int32Array: "i32",
  Float32Array: "f32",
};

function sharePixels(source: Raster | CanvasPixels, name: string): SourceHandle {
  const { width, height, channels = 4, data, metadata = {} } = Object(source) as Partial<Raster>;
  const sampleType = ArrayBuffer.isView(data) && SAMPLE_TYPES[data[Symbol.toStringTag]];
  if (!data || !sampleType) {
    throw new PulselabError(
      "bad-input",
      `${name} is not a Blob, a Uint8Array, an ImageData or a raster with 8, 16 or 32-bit data.`,
    );
  }
  const isSide = (side?: number): side is number => Number.isInteger(side) && side! > 0;
  if (
    !isSide(width) ||
    !isSide(height) ||
    ![1, 2, 3, 4].includes(channels) ||
    width * height * channels !== data.length
  ) {
    throw new PulselabError(
      "bad-input",
      `${name} has ${data.length} samples, which is not ${width} x ${height} pixels of ${channels} channels (1 to 4).`,
    );
  }
  const blob = platform.share(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return { name, blob, pixels: [{ width, height, channels, sampleType }, metadata] };
}

const listed = new WeakMap<object, SourceHandle["pages"]>();

/** Spares later calls a file's header. Bytes may change, and a long list would slow every message. */
export function keepPages(source: Source, { pages }: SourceHandle): void {
  if (source instanceof Blob && pages?.length === 1) listed.set(source, pages);
}

export function share(source: Source, unnamed = "The image"): SourceHandle {
  if (!(source instanceof Blob || source instanceof Uint8Array)) return sharePixels(source, unnamed);
  return { name: (source as Partial<File>).name || unnamed, blob: platform.share(source), pages: listed.get(source) };
}

export function shareAll(sources: readonly Source[]): SourceHandle[] {
  if (!Array.isArray(sources)) throw new PulselabError("bad-input", "The sources must be given as an array.");
  return sources.map((source: Source, index) => share(source, sources.length > 1 ? `Image ${index + 1}` : undefined));
}

/** JSON in which NaN and the infinities stay visible, so that Rust refuses them by name. */
export const json = (value: unknown): string =>
  JSON.stringify(value ?? {}, (_, part: unknown) =>
    typeof part === "number" && !Number.isFinite(part) ? String(part) : part,
  );

/** Parts the options that Rust reads from the controls that the pool reads. */
export function split({ signal, onProgress, ...options }: Controls & object = {}): [string, Controls] {
  return [json(options), { signal, onProgress }];
}
