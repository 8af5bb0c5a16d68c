import { json, keepPages, share, shareAll, type Source, split } from "./arguments.js";
import type { EncodeOptions, FrameInfo, Raster, Region } from "./generated/pulselab.js";
import { call, type Controls } from "./pool.js";
import { Session } from "./session.js";

/** Reads a file: one upright raster for each page, in the file's own depth and units. */
export async function decode(file: Blob | Uint8Array, controls?: Controls): Promise<Raster[]> {
  return call("decode", [[share(file, "Input")]], controls);
}

/** Writes a file, with the image's metadata. Only TIFF holds more than one page. */
export async function encode(image: Source | Source[], options: EncodeOptions & Controls): Promise<Uint8Array> {
  const [settings, controls] = split(options);
  return call("encode", [shareAll(Array.isArray(image) ? image : [image]), settings], controls);
}

/** Lists the pages of the sources from their headers alone, in the order in which other calls use them. */
export async function inspect(sources: Source[], controls?: Controls): Promise<FrameInfo[]> {
  const given = Array.isArray(sources) ? [...sources] : sources;
  const inspection = await call("inspect", [shareAll(given)], controls);
  given.forEach((source, index) => keepPages(source, inspection.sources[index]!));
  return inspection.frames;
}

/** Images held in a worker, to be shown. `frame` counts pages as `inspect` lists them. */
export interface ImageSession {
  /** Draws a region as 8-bit sRGB with alpha, windowed and through the colour profile. */
  view(frame: number, region: Region, controls?: Controls): Promise<Raster>;
  /** One pixel's samples, in the file's own units. */
  pixel(frame: number, x: number, y: number): Promise<Float32Array>;
  close(): void;
}

export function openImages(sources: Source[]): ImageSession {
  const handles = shareAll(sources);
  const session = new Session();
  return {
    view: (frame, region, controls) => session.call("viewFrame", [handles, frame, json(region)], controls),
    pixel: (frame, x, y) => session.call("framePixel", [handles, frame, x, y]),
    close: () => session.close(),
  };
}
