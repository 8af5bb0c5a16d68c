// Small scenes with a known truth.
import { discs, draw, png, random } from "../../support/images.js";

/** `across` × `down` discs, as a PNG file. */
export const discFile = (across, down, seed = 1) => png(discs(32 * across, 32 * down, { seed }));

/** Waves of many lengths and directions. `blur` is a Gaussian's deviation, which a wave only scales. */
function texture(seed) {
  const next = random(7919 * seed);
  const waves = Array.from({ length: 40 }, (_, index) => {
    const [frequency, angle] = [0.06 * 1.09 ** index, 2 * Math.PI * next()];
    return { frequency, u: frequency * Math.cos(angle), v: frequency * Math.sin(angle), phase: 7 * next() };
  });
  return (x, y, blur = 0) => {
    const sum = waves.reduce(
      (sum, { frequency, u, v, phase }) =>
        sum + Math.sin(u * x + v * y + phase) * Math.exp(-((frequency * blur) ** 2) / 2),
      0,
    );
    return Math.round(Math.min(Math.max(128 + 8 * sum, 0), 255));
  };
}

export const [WIDTH, HEIGHT] = [144, 96];

/** Frames that are each sharp in one upright band, as rasters and as files, and the scene all in focus. */
export function focusStack(count, seed = 1) {
  const truth = texture(seed);
  const frames = Array.from({ length: count }, (_, band) =>
    draw(WIDTH, HEIGHT, (x, y) => truth(x, y, Math.floor((x * count) / WIDTH) === band ? 0 : 2)),
  );
  return { truth, frames, files: frames.map(png) };
}

export const named = (files, nameOf) => Object.fromEntries(files.map((file, index) => [nameOf(index + 1), file]));

export const WARM = [100, 50];

/** A dim colour scene, and a thermal image of it that alone shows a warm body at WARM. `view` is what that covers. */
export function sensorPair({ scale = 2, view = [0, 0, WIDTH, HEIGHT], seed = 5 } = {}) {
  const ground = texture(seed);
  const isWall = (x, y) => (x > 14 && x < 60 && y > 16 && y < 70) || y > 80;
  const visible = draw(
    WIDTH,
    HEIGHT,
    (x, y, channel) => (ground(x, y) / 4 + (isWall(x, y) ? 70 : 10)) * [1, 0.8, 0.5][channel],
    { channels: 3 },
  );
  const thermal = draw(view[2] / scale, view[3] / scale, (column, row) => {
    const [x, y] = [view[0] + (column + 0.5) * scale, view[1] + (row + 0.5) * scale];
    return Math.hypot(x - WARM[0], y - WARM[1]) < 9 ? 250 : isWall(x, y) ? 30 : 70;
  });
  return { visible: png(visible), thermal: png(thermal) };
}

/** The mean distance of an image from `truth(x, y)`. */
export function errorOf(image, truth) {
  let sum = 0;
  for (let y = 0; y < image.height; y++)
    for (let x = 0; x < image.width; x++) sum += Math.abs(image.at(x, y) - truth(x, y));
  return sum / (image.width * image.height);
}
