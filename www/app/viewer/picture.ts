import type { Raster, Region } from "pulselab";
import type { Size } from "./camera.js";

/** Something to show, which a worker draws a region at a time. A new object means new pixels. */
export interface Picture extends Size {
  draw(region: Region): Promise<Raster>;
}

/** The whole of a picture, reduced by a power of two until its longer side is at most `side`. */
export function overviewOf({ width, height }: Size, side: number): Region {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / side)));
  return { x: 0, y: 0, width, height, step };
}

export function toBitmap({ width, height, data }: Raster): Promise<ImageBitmap> {
  const pixels = new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return createImageBitmap(new ImageData(pixels, width, height));
}
