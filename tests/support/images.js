// Images that the tests and the benchmark draw for themselves.
import { PNG } from "pngjs";

/** A seeded generator of numbers from 0 up to 1. */
export function random(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A raster whose samples are `value(x, y, channel)`. */
export function draw(width, height, value, { channels = 1, Samples = Uint8Array } = {}) {
  const data = new Samples(width * height * channels);
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++) for (let c = 0; c < channels; c++) data[index++] = value(x, y, c);
  }
  return { width, height, channels, data };
}

/** Samples from 0 to 255, at random. */
export function noise(width, height, { seed = 1, ...form } = {}) {
  const next = random(seed);
  return draw(width, height, () => Math.floor(next() * 256), form);
}

/** Whether a pixel is in one of the discs of `discs`: there is one in each square of 32 pixels. */
export const inDisc = (x, y) => Math.hypot((x % 32) - 16, (y % 32) - 16) < 8;

/** Bright discs on a dark, slightly noisy ground. */
export function discs(width, height, { seed = 1, ...form } = {}) {
  const next = random(seed);
  return draw(width, height, (x, y) => (inDisc(x, y) ? 190 : 40) + Math.floor(next() * 12), form);
}

/** An 8-bit raster as a PNG file, written by another library than the one under test. */
export function png({ width, height, channels, data }) {
  const colorType = [0, 4, 2, 6][channels - 1];
  const options = { colorType, inputColorType: colorType, inputHasAlpha: channels % 2 === 0 };
  return new Uint8Array(PNG.sync.write({ width, height, data: Buffer.from(data) }, options));
}
