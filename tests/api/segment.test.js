// Segmentation through the package. The methods themselves are covered in tests/segmentation.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  decode,
  encode,
  openSegmentation,
  optimizerTrial,
  segment,
  segmentDefaults,
  testFunctionMap,
  toCsv,
} from "pulselab";
import { discs, draw, inDisc, png } from "../support/images.js";

const image = discs(96, 64);
const whole = { x: 0, y: 0, width: 96, height: 64, step: 1 };
const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

function open(context, sources) {
  const session = openSegmentation(sources);
  context.after(() => session.close());
  return session;
}

describe("segment", () => {
  test("gives a mask, and on request labels, objects and CSV", async () => {
    const file = new File([png(image)], "=cells.png");
    const { mask, count, labels, objects, csv } = await segment(file, { labels: true, objects: true, csv: true });
    assert.deepEqual(mask.data, draw(96, 64, (x, y) => 255 * inDisc(x, y)).data);
    assert.equal(count, 6);
    assert.ok(labels[0].data instanceof Uint16Array);
    for (const { id, centroidX, centroidY } of objects) assert.equal(labels[0].data[centroidY * 96 + centroidX], id);
    assert.match(csv, /^file,slice,id,area,.*,unit\n'=cells\.png,1,1,193,.*,px\n/);
  });

  test("takes every page, and the file's pixel size", async () => {
    const metadata = { pixelSize: { x: 0.5, y: 0.5, z: 2, unit: "mm" } };
    const pages = [draw(96, 64, () => 30), image, image].map((page) => ({ ...page, metadata }));
    const { masks, slices, volume, unit } = await segment(await encode(pages, { format: "tiff" }));
    assert.equal(masks.length, 3);
    assert.deepEqual(
      slices.map((slice) => slice.count),
      [0, 6, 6],
    );
    assert.deepEqual([volume, unit], [12 * 193 * 0.25 * 2, "mm"]);
  });

  test("finds soft spots in a small image", async () => {
    const spots = draw(96, 64, (x, y) => 30 + 200 * Math.exp(-(((x % 32) - 16) ** 2 + ((y % 32) - 16) ** 2) / 80));
    assert.equal((await segment(spots)).count, 6);
  });

  test("takes strokes as an image", async () => {
    const strokes = draw(96, 64, (x, y) => (y === 16 && Math.abs(x - 48) < 3 ? 255 : x === 32 || x === 64 ? 128 : 0));
    const { objects } = await segment(image, { preset: "object", strokes, objects: true });
    assert.deepEqual(
      objects.map((object) => Math.round(object.centroidX)),
      [48],
    );
  });

  test("reports the affinity of each generation", async () => {
    const reported = [];
    const onProgress = ({ affinity }) => affinity && reported.push(affinity);
    const immune = { population: 4, generations: 3, clones: 2 };
    const { affinity } = await segment(image, { preset: "paper", targetEntropy: 1, immune, onProgress });
    assert.equal(affinity.length, 4);
    assert.deepEqual(reported, affinity);
  });

  for (const [options, code, message] of [
    [{ preset: "best" }, "bad-option", /preset/],
    [{ cleanup: { fill: true } }, "bad-option", /fill/],
    [{ network: { beta: -1 } }, "bad-option", /network\.beta/],
    [{ level: 200 }, "bad-option", /level is 200/],
    [{ parameters: [{ name: "threshold", value: 9 }] }, "bad-option", /smoothing/],
    [{ roi: { x: 96, y: 0, width: 9, height: 9 } }, "bad-option", /region of interest/],
    [{ strokes: [{ kind: "object", slice: 1, path: { points: [[1, 1]], radius: 1 } }] }, "bad-option", /slice/],
    [{ strokes: draw(9, 9, () => 0) }, "size-mismatch", /9 x 9/],
    [{ strokes: draw(96, 64, () => 1) }, "bad-input", /255 for object/],
  ]) {
    test(`refuses a bad ${Object.keys(options)} with ${message}`, () =>
      assert.rejects(segment(image, options), { code, message }));
  }

  test("segmentDefaults completes and checks options", async () => {
    const options = await segmentDefaults({ cleanup: { split: true } });
    assert.deepEqual([options.preset, options.cleanup.split, options.immune.population], ["auto", true, 50]);
    assert.equal((await segment(image, options)).count, 6);
    await assert.rejects(segmentDefaults({ pixelSize: { x: 0, y: 1, unit: "m" } }), { code: "bad-option" });
  });
});

describe("openSegmentation", () => {
  test("a result keeps to its own options", async (context) => {
    const session = open(context, image);
    const all = await session.run();
    const fewer = await session.run({ cleanup: { dropped: [(await all.objectAt(0, 48, 16)).pixel] } });
    assert.equal(await fewer.objectAt(0, 48, 16), undefined);
    assert.equal((await all.objectAt(0, 48, 16)).id, 2);
    assert.deepEqual([all.count, fewer.count], [6, 5]);
  });

  test("another channel or region does not read the file again", async (context) => {
    const red = draw(96, 64, (x, y, channel) => (inDisc(x, y) && (channel === 0 || x < 64) ? 190 : 40), {
      channels: 3,
    });
    const file = new Blob([png(red)]);
    const reads = context.mock.method(file, "slice").mock;
    const session = open(context, file);
    const counts = [(await session.run({ channel: "red" })).count];
    const firstReads = reads.callCount();
    for (const options of [{ channel: "green" }, { roi: { x: 0, y: 0, width: 32, height: 64 } }]) {
      counts.push((await session.run(options)).count);
    }
    assert.deepEqual(counts, [6, 4, 2]);
    assert.ok(firstReads > 0);
    assert.equal(reads.callCount(), firstReads);
  });

  test("draws each layer of a region", async (context) => {
    const result = await open(context, image).run();
    const view = (layer, more) => result.view({ layer, region: whole, ...more });
    const alphas = (drawn) => [16, 23, 30].map((x) => pixel(drawn, x, 16)[3]);
    assert.deepEqual(alphas(await view("fill")), [255, 255, 0]);
    assert.deepEqual(alphas(await view("outline")), [0, 255, 0]);
    assert.deepEqual(alphas(await view("outline", { highlight: 1 })), [255, 255, 0]);
    assert.deepEqual(alphas(await view("firing", { step: 1 })), [0, 0, 0]);
    assert.deepEqual(await view("firing"), await view("fill"));
    const [objects, order] = [await view("objects"), await view("order")];
    assert.notDeepEqual(pixel(objects, 16, 16), pixel(objects, 48, 16));
    assert.notDeepEqual(pixel(order, 16, 16), pixel(order, 30, 16));

    const part = await view("mask", { region: { x: 10, y: 5, width: 61, height: 40, step: 3 } });
    const expected = draw(21, 14, (x, y, channel) => 255 * (channel === 3 || inDisc(10 + 3 * x, 5 + 3 * y)), {
      channels: 4,
    });
    assert.deepEqual(part.data, expected.data);
    await assert.rejects(view("mask", { region: { ...whole, width: 97 } }), { code: "bad-option" });
  });

  test("sorts, pages and bins the table", async (context) => {
    const bars = draw(40, 9, (x, y) => 200 * (y % 2 === 1 && x < [0, 20, 0, 5, 0, 35, 0, 10][y]));
    const result = await open(context, bars).run({ preset: "otsu", polarity: "bright" });
    const query = { sortBy: "area", descending: true };
    const page = await result.objects({ ...query, offset: 1, limit: 2 });
    assert.deepEqual(
      page.map((object) => object.area),
      [20, 10],
    );
    assert.equal(await result.rowOf(2, query), 3);
    assert.deepEqual(await result.histogram("area", 2), { edges: [5, 20, 35], counts: [2, 2] });
    assert.match(await result.csv({ header: false }), /^The image,1,1,20,/);
    assert.equal((await result.measures(bars)).dice, 1);
  });

  test("exports every slice, or says why not", async (context) => {
    const result = await open(context, [image, image]).run({ seed: 5 });
    const pages = await decode(await result.export("labels", { format: "tiff" }));
    assert.deepEqual(
      pages.map(({ data }) => Math.max(...data)),
      [6, 12],
    );
    assert.equal(JSON.parse(pages[0].metadata.recipe).options.seed, 5);
    const [overlay] = await decode(await result.export("overlay", { format: "png", slice: 1 }));
    assert.deepEqual(pixel(overlay, 23, 16), [255, 214, 0, 255]);
    await assert.rejects(result.export("mask", { format: "png" }), /Only TIFF/);
    await assert.rejects(result.export("mask", { format: "jpeg", slice: 0 }), /JPEG/);
  });

  test("labels more than 65535 objects in 32 bits", async (context) => {
    const dots = draw(600, 600, (x, y) => 255 * (x % 2) * (y % 2));
    const result = await open(context, dots).run({ preset: "otsu", polarity: "bright" });
    const [labels] = await decode(await result.export("labels", { format: "tiff" }));
    assert.equal(labels.data.at(-1), 90_000);
    await assert.rejects(result.export("labels", { format: "png" }), /65535/);
  });
});

test("the optimisers run on the paper's test function", async () => {
  const { generations, foundOptimum } = await optimizerTrial({ seed: 1 });
  assert.deepEqual([generations.length, generations[0].population.length, foundOptimum], [31, 50, true]);
  const map = await testFunctionMap("printed", 60);
  // Green rises with the value: the maximum is at (1.63, 2), and there is a trough at (1.88, 1.8).
  assert.ok(pixel(map, 52, 0)[1] > 200 && pixel(map, 57, 4)[1] < 50);
});

test("toCsv quotes text and defuses formulas", async () => {
  assert.equal(await toCsv([["a,b", "+1", -1]]), '"a,b",\'+1,-1\n');
});
