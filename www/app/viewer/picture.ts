import type { Raster, Region } from "pulselab";
import { nextTask } from "../state/activity.js";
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

/** Copying this many pixels takes a few milliseconds. */
const STRIP_PIXELS = 5e5;

/** Copies a strip at a time, since a whole screen of pixels at once would hold up the page's thread. */
export async function toBitmap({ width, height, data }: Raster): Promise<ImageBitmap> {
  const pixels = new ImageData(
    new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength),
    width,
  );
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d")!;
  const rows = Math.ceil(STRIP_PIXELS / width);
  for (let top = 0; top < height; top += rows) {
    if (top) await nextTask();
    context.putImageData(pixels, 0, 0, 0, top, width, rows);
  }
  return canvas.transferToImageBitmap();
}
