// The benchmark's files. Each is drawn when a case first asks for it, and then kept in a folder.
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "pulselab";
import { dicom } from "../tests/support/formats.js";
import { draw, random } from "../tests/support/images.js";

export const SIZES = new Map([
  [0.25, [512, 512]],
  [3, [2000, 1500]],
  [12, [4000, 3000]],
  [24, [6000, 4000]],
]);

const CELL = 48;
const SIDE = 512;
const next = random(8);
const TABLE = Float32Array.from({ length: SIDE * SIDE }, () => next() - 0.5);
const blocky = (x, y) => TABLE[(y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))];

function smooth(x, y) {
  const [across, down] = [x - Math.floor(x), y - Math.floor(y)];
  const upper = blocky(x, y) * (1 - across) + blocky(x + 1, y) * across;
  const lower = blocky(x, y + 1) * (1 - across) + blocky(x + 1, y + 1) * across;
  return upper * (1 - down) + lower * down;
}

/** A textured slope with the focus at `depth`, from 0 to 1. The lens breathes and shifts by `motion`. */
function photograph(width, height, depth, motion) {
  const data = new Uint8ClampedArray(width * height * 3);
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const x = column * (1 + 0.004 * motion) + 1.3 * motion;
      const y = row * (1 + 0.004 * motion) + 0.7 * motion;
      const sharpness = Math.max(0, 1 - 2 * Math.abs(x / width - depth));
      const tint = 70 * smooth(x / 190, y / 190);
      const value =
        125 + 80 * smooth(y / 47, x / 47) + 40 * smooth(x / 11, y / 11) + 45 * sharpness * blocky(x / 3, y / 3);
      data[index++] = value + tint;
      data[index++] = value;
      data[index++] = value - tint;
    }
  }
  return { width, height, channels: 3, data: new Uint8Array(data.buffer) };
}

/** 12-bit cells of many sizes, one in each square, on an uneven and noisy ground. */
function cells(width, height) {
  const data = new Uint16Array(width * height);
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const jitter = blocky(x / CELL, y / CELL);
      const across = (x % CELL) - CELL / 2 + 12 * jitter;
      const down = (y % CELL) - CELL / 2;
      const inside = Math.min(1, Math.max(0, (12 + 8 * jitter - Math.sqrt(across * across + down * down)) / 2));
      data[index++] = 600 + 300 * smooth(x / 300, y / 300) + 1800 * inside + 300 * (next() - 0.5);
    }
  }
  return { width, height, channels: 1, data };
}

/** The photographs' scene at a quarter of the size, as a 16-bit thermal camera sees it. */
function thermogram(width, height) {
  const heat = (x, y) => 30_000 - 900 * smooth(y / 47, x / 47) + (blocky(x / 90, y / 90) > 0.45 ? 2500 : 0);
  return draw(width, height, (x, y) => heat(4 * x + 1.5, 4 * y + 1.5), { Samples: Uint16Array });
}

/** A stroke across the first cell. */
export const STROKE = {
  kind: "object",
  path: {
    points: [
      [22, 24],
      [26, 24],
    ],
    radius: 2,
  },
};

export const STACK = Array.from({ length: 7 }, (_, index) => `moved-${index}.jpg`);

const green = ({ width, height, data }) => draw(width, height, (x, y) => data[3 * (y * width + x) + 1]);
const jpeg = (image) => encode(image, { format: "jpeg" });

/** Drawn by name: the frames of a pair that is registered, and of a stack that is not. */
const DRAWN = {
  "near.jpg": (...size) => jpeg(photograph(...size, 0.25, 0)),
  "far.jpg": (...size) => jpeg(photograph(...size, 0.75, 0)),
  ...Object.fromEntries(STACK.map((name, index) => [name, (...size) => jpeg(photograph(...size, index / 6, index))])),
  "near.png": (...size) => encode(green(photograph(...size, 0.25, 0)), { format: "png" }),
  "far.png": (...size) => encode(green(photograph(...size, 0.75, 0)), { format: "png" }),
  "thermal.png": (width, height) => encode(thermogram(width / 4, height / 4), { format: "png" }),
  "cells.tif": (...size) => encode(cells(...size), { format: "tiff" }),
  "cells.dcm": (...size) => dicom(cells(...size), { bits: 12 }),
  "photo.png": (...size) => encode(photograph(...size, 0.5, 0), { format: "png" }),
  "photo.tif": (...size) => encode(photograph(...size, 0.5, 0), { format: "tiff" }),
};

/** Converted from photo.tif by ImageMagick, with these options. */
const CONVERTED = {
  "progressive.jpg": ["-interlace", "plane"],
  "lzw.tif": ["-compress", "lzw"],
  "photo.bmp": [],
  "photo.ppm": [],
  "photo.gif": ["+dither", "-colorspace", "gray"],
  "photo.webp": ["-define", "webp:method=0"],
  "photo.heic": [],
  "photo.avif": ["-define", "heic:speed=9"],
};

/** The path of a file, or nothing if it takes ImageMagick and that cannot write it. */
export async function input(folder, megapixels, name) {
  const path = join(folder, `${megapixels}-${name}`);
  if (existsSync(path)) return path;
  if (DRAWN[name]) writeFileSync(path, await DRAWN[name](...SIZES.get(megapixels)));
  else {
    const args = [await input(folder, megapixels, "photo.tif"), ...CONVERTED[name], path];
    if (!["magick", "convert"].some((program) => spawnSync(program, args).status === 0)) return undefined;
  }
  return path;
}
