// What is timed.
//
// `api(files)` prepares, and returns the work to time, which is given the number of its run.
// `page` opens `view` with `settings` and drops the files. Its time is that of the drop, or else of
// `act`, which follows the drop and `prepare`. `largest` is in megapixels.
import { decode, encode, fuse, fusionMetrics, openSegmentation, segment } from "pulselab";
import * as methods from "../tests/support/methods.js";
import { STACK, STROKE } from "./inputs.js";

/** The papers' own methods, and the formats that are slow to write, are timed up to this size. */
const MODEST = 3;
const PAIR = ["near.jpg", "far.jpg"];
const CELLS = ["cells.tif"];
const BATCH = Array(4).fill(CELLS[0]);

const click = (name) => (page) => page.getByRole("button", { name }).first().click();

function fusion(name, files, options, more) {
  const api = (sources) => async () => encode((await fuse(sources, options)).image, { format: "tiff" });
  return { name, files, api, page: { view: "fuse", settings: { fuse: options } }, isParallel: true, ...more };
}

async function segmentToFile(source, options) {
  return encode((await segment(source, options)).mask, { format: "png" });
}

function segmentation(options, largest) {
  const isMarked = options.preset === "object";
  return {
    name: `segment ${options.preset}`,
    files: CELLS,
    api:
      ([source]) =>
      () =>
        segmentToFile(source, isMarked ? { ...options, strokes: [STROKE] } : options),
    page: { view: "segment", settings: { segment: options }, ...(isMarked && drawing) },
    isParallel: true,
    largest,
  };
}

const drawing = {
  prepare: click(/^Object$/),
  async act(page) {
    const { x, y, width, height } = await page.getByRole("application").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 8, y + height / 2);
    await page.mouse.up();
  },
};

/** Work on a segmentation that is already on screen. */
function interaction(name, work, page) {
  async function api([source]) {
    const session = openSegmentation(source);
    const result = await session.run();
    return (run) => work(session, result, run);
  }
  return { name, files: CELLS, api, page: { view: "segment", ...page } };
}

/** Draws the whole mask about as large as a screen. */
function show(result) {
  const { width, height } = result.slices[0];
  return result.view({ layer: "objects", region: { x: 0, y: 0, width, height, step: Math.ceil(width / 1500) } });
}

const DECODED = {
  JPEG: ["near.jpg"],
  PNG: ["photo.png"],
  TIFF: ["photo.tif"],
  "LZW TIFF": ["lzw.tif"],
  DICOM: ["cells.dcm"],
  BMP: ["photo.bmp"],
  PNM: ["photo.ppm"],
  "progressive JPEG": ["progressive.jpg"],
  GIF: ["photo.gif", MODEST],
  WebP: ["photo.webp", MODEST],
  HEIC: ["photo.heic", MODEST],
};

/** On the page a file is never only decoded, so it gets the quickest segmentation too. */
const OPENED = { view: "segment", settings: { segment: { preset: "otsu" } } };

export const CASES = [
  {
    name: "cold start",
    files: CELLS,
    api:
      ([source]) =>
      () =>
        segmentToFile(source),
    page: { view: "segment", isCold: true },
    isCold: true,
    largest: 0.25,
  },
  ...Object.entries(DECODED).map(([format, [file, largest]]) => ({
    name: `decode ${format}`,
    files: [file],
    api:
      ([source]) =>
      () =>
        decode(source),
    largest,
  })),
  ...["png", "tiff", "jpeg"].map((format) => ({
    name: `encode ${format.toUpperCase()}`,
    files: ["photo.tif"],
    async api([source]) {
      const [image] = await decode(source);
      return () => encode(image, { format });
    },
  })),
  ...Object.entries({ JPEG: DECODED.JPEG, DICOM: DECODED.DICOM, HEIC: DECODED.HEIC, AVIF: ["photo.avif", MODEST] }).map(
    ([format, [file, largest]]) => ({ name: `open and threshold ${format}`, files: [file], page: OPENED, largest }),
  ),

  fusion("fuse auto", PAIR, {}, { hasPeer: true }),
  fusion("fuse focus, unaligned", PAIR, { preset: "focus", focus: { align: "off" } }),
  fusion("fuse stack of 7, aligning", STACK, {}, { hasPeer: true }),
  fusion("fuse multimodal", ["near.jpg", "thermal.png"], { preset: "multimodal" }),
  fusion("fuse paper, grey", ["near.png", "far.png"], { preset: "paper" }, { largest: MODEST }),
  fusion("fuse paper", PAIR, { preset: "paper" }, { largest: MODEST }),
  ...methods.COMPARED_FUSIONS.map((options) => {
    // Each transform is timed with the plain rule, as in the paper's Table 1.
    const plain = { rule: "coef-max", ...options };
    return fusion(`fuse ${methods.nameOf(options)}`, PAIR, plain, { largest: MODEST });
  }),
  {
    name: "fusion metrics",
    files: [...PAIR, "photo.tif"],
    api:
      ([a, b, fused]) =>
      () =>
        fusionMetrics([a, b], fused),
  },

  ...methods.SEGMENTATION_PRESETS.map((options) =>
    segmentation(options, options.preset === "paper" ? MODEST : undefined),
  ),
  ...methods.COMPARED_SEGMENTATIONS.map((options) => segmentation(options, MODEST)),
  interaction(
    "stroke",
    async (session, _, run) =>
      show(await session.run({ strokes: [{ ...STROKE, path: { ...STROKE.path, radius: 2 + run } }] })),
    drawing,
  ),
  interaction(
    "slider",
    async (session, { level, levels }, run) => show(await session.run({ level: ((level + run) % levels) + 1 })),
    { act: (page) => page.getByRole("slider", { name: "Outline level" }).press("ArrowRight") },
  ),
  {
    ...interaction("object table", (_, result) => result.objects({ sortBy: "area", limit: 100 }), {
      act: click("Measurements"),
    }),
    isKept: true,
  },
  { ...interaction("segmentation metrics", (_, result) => result.measures()), page: undefined },
  {
    name: `batch of ${BATCH.length}`,
    files: BATCH,
    api: (sources) => () =>
      Promise.all(
        sources.map((source) => segment(source, { csv: true }).then(({ mask }) => encode(mask, { format: "png" }))),
      ),
    page: {
      view: "batch",
      settings: { batch: { overlay: false } },
      prepare: (page) => page.getByRole("radio", { name: "Segment each" }).check(),
      act: click(/^Segment \d/),
    },
    isParallel: true,
    largest: 12,
  },
];
