// Odd sizes, and images with nothing in them, through every method.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fuse, fusionMetrics, segment } from "pulselab";
import { discs, draw, noise } from "../support/images.js";
import * as methods from "../support/methods.js";

const SIZES = [
  [1, 1],
  [1, 37],
  [41, 1],
  [2, 2],
  [3, 5],
  [67, 31],
  [2, 1031],
];
const FLOAT = { Samples: Float32Array };
const FORMS = [{}, { channels: 3, Samples: Uint16Array }, { channels: 2 }, FLOAT];
const EMPTY = {
  black: draw(33, 29, () => 0),
  white: draw(33, 29, () => 65535, { channels: 3, Samples: Uint16Array }),
  negative: draw(33, 29, () => -1000, { Samples: Int16Array }),
  transparent: draw(33, 29, (x, y, channel) => (channel < 3 ? x * y : 0), { channels: 4 }),
  NaN: draw(33, 29, () => NaN, FLOAT),
};

const isHole = (x, y) => x >= 40 && x < 60 && y >= 26 && y < 38;
const outsideHole = ({ width, channels, data }) =>
  data.filter((_, index) => !isHole(Math.floor(index / channels) % width, Math.floor(index / channels / width)));

/** Discs, with two different things under one transparent hole, then with NaN or infinity in its place. */
function holed(seed) {
  const { data } = discs(96, 64, { seed });
  const at = (x, y) => data[y * 96 + x];
  const clear = (hidden) =>
    draw(96, 64, (x, y, c) => (isHole(x, y) ? [hidden, 0] : [at(x, y), 255])[c], { channels: 2 });
  const unknown = (value) => draw(96, 64, (x, y) => (isHole(x, y) ? value : at(x, y)), FLOAT);
  return [clear(0), clear(255), unknown(NaN), unknown(Infinity)];
}

for (const options of [...methods.FUSION_PRESETS, ...methods.COMPARED_FUSIONS]) {
  describe(`fusion by ${methods.nameOf(options)}`, () => {
    test("takes odd sizes", async () => {
      for (const [width, height] of SIZES) {
        for (const form of FORMS) {
          const sources = [1, 2].map((seed) => noise(width, height, { seed, ...form }));
          const { image } = await fuse(sources, options);
          assert.deepEqual([image.width, image.height], [width, height]);
          assert.ok(image.data.every(Number.isFinite), `${width} x ${height} is not finite`);
        }
      }
    });

    test("gives back a constant image, and takes an empty one", async () => {
      for (const [name, source] of Object.entries(EMPTY)) {
        const { image } = await fuse([source, source], options);
        if (name === "transparent")
          assert.ok(
            image.data.every((value, index) => index % 4 < 3 || value === 0),
            name,
          );
        // Two sensors' units cannot be compared, so that preset keeps none.
        else if (name === "negative" && options.preset === "multimodal") assert.equal(new Set(image.data).size, 1);
        else if (name !== "NaN") assert.deepEqual(image.data, source.data, name);
        const { mi, qabf } = await fusionMetrics([source, source], image);
        assert.ok(Number.isFinite(mi) && Number.isFinite(qabf), `${name} has MI ${mi} and Q ${qabf}`);
      }
    });

    test("is not swayed by transparent or NaN pixels", async () => {
      const [first, second] = [holed(1), holed(2)];
      const results = [];
      for (const index of first.keys())
        results.push(outsideHole((await fuse([first[index], second[index]], options)).image));
      assert.deepEqual(results[0], results[1]);
      assert.deepEqual(results[2], results[3]);
      assert.ok(results[2].every(Number.isFinite));
    });
  });
}

for (const { preset } of [...methods.SEGMENTATION_PRESETS, ...methods.COMPARED_SEGMENTATIONS]) {
  /** The preset `object` finds only what is marked. */
  const maskOf = async (image, [markX, markY] = [0, 0]) => {
    const mark = draw(image.width, image.height, (x, y) => (x === markX && y === markY ? 255 : 0));
    return (await segment(image, preset === "object" ? { preset, strokes: mark } : { preset })).mask;
  };

  describe(`segmentation by ${preset}`, () => {
    test("takes odd sizes", async () => {
      for (const [width, height] of SIZES) {
        for (const form of FORMS) {
          const mask = await maskOf(noise(width, height, form));
          assert.deepEqual([mask.width, mask.height], [width, height]);
          assert.ok(mask.data.every((value) => value === 0 || value === 255));
        }
      }
    });

    test("finds no outline in an empty image", async () => {
      for (const [name, image] of Object.entries(EMPTY)) {
        const { data } = await maskOf(image, [-1, -1]);
        assert.equal(new Set(data).size, 1, name);
        await maskOf(image);
      }
    });

    test("is not swayed by transparent or NaN pixels", async () => {
      const masks = [];
      for (const image of holed(1)) masks.push(await maskOf(image, [16, 16]));
      for (const mask of masks.slice(1)) assert.deepEqual(mask.data, masks[0].data);
      assert.equal(masks[0].data[32 * 96 + 50], 0);
    });
  });
}
