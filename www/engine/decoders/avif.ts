// AVIF, through the browser's own decoder. It gives 8-bit sRGB, upright.
import type { Layout, Raster } from "../generated/pulselab.js";
import type { Failure } from "../protocol.js";

/** Pixels are read back in bands, because iOS limits a canvas's area. */
const BAND_PIXELS = 1 << 22;

async function withBitmap<T>(bytes: Uint8Array<ArrayBuffer>, use: (bitmap: ImageBitmap) => T): Promise<T> {
  if (!("createImageBitmap" in globalThis)) {
    const message = "AVIF is read only in a browser. Export it as TIFF or PNG.";
    throw { code: "unsupported", message } satisfies Failure;
  }
  const bitmap = await createImageBitmap(new Blob([bytes], { type: "image/avif" })).catch(() => {
    const message = "The file is damaged, or this browser does not read AVIF. Export it as TIFF or PNG.";
    throw { code: "damaged", message } satisfies Failure;
  });
  try {
    return use(bitmap);
  } finally {
    bitmap.close();
  }
}

export const describeAvif = (bytes: Uint8Array<ArrayBuffer>): Promise<Layout> =>
  withBitmap(bytes, ({ width, height }) => ({ width, height, channels: 4, sampleType: "u8" }));

export const decodeAvif = (bytes: Uint8Array<ArrayBuffer>): Promise<Raster> =>
  withBitmap(bytes, (bitmap) => {
    const { width, height } = bitmap;
    const rows = Math.min(height, Math.ceil(BAND_PIXELS / width));
    const context = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true })!;
    context.globalCompositeOperation = "copy";
    const data = new Uint8Array(width * height * 4);
    for (let top = 0; top < height; top += rows) {
      context.drawImage(bitmap, 0, -top);
      data.set(context.getImageData(0, 0, width, Math.min(rows, height - top)).data, top * width * 4);
    }
    return { width, height, channels: 4, data };
  });
