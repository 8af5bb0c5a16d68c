// What is timed.
//
// `api(files)` prepares, and returns the work to time, which is given the number of its run. With
// `isKept`, that work is done only once, so each run prepares afresh.
// `page` opens `view` with `settings` and drops the files. Its time is that of the drop, or else of
// one of the acts, which follows the drop. `largest` is in megapixels.
import { decode, encode, fuse, openFusion, openSegmentation, segment } from "pulselab";
import * as methods from "../tests/support/methods.js";
import * as acts from "./acts.js";
import { STACK, STROKE } from "./inputs.js";

/** The papers' own methods are timed up to this size. */
const PAPERS = { largest: 3 };
const PAIR = ["near.jpg", "far.jpg"];
const CELLS = ["cells.tif"];
const BATCH = Array(4).fill(CELLS[0]);

function fusion(name, files, options, more) {
  const api = (sources) => async () => encode((await fuse(sources, options)).image, { format: "tiff" });
  return { name, files, api, page: { view: "fuse", settings: { fuse: options } }, isParallel: true, ...more };
}

const segmentToFile = (options) => (sources) => async () =>
  encode((await segment(sources, options)).mask, { format: "png" });

function segmentation(options) {
  const isMarked = options.preset === "object";
  return {
    name: `segment ${options.preset}`,
    files: CELLS,
    api: segmentToFile(isMarked ? { ...options, strokes: [STROKE] } : options),
    page: { view: "segment", settings: { segment: options }, ...(isMarked && acts.stroke) },
    isParallel: true,
    ...(options.preset === "paper" && PAPERS),
  };
}

const SESSIONS = { segment: [openSegmentation, CELLS], fuse: [openFusion, PAIR] };

/** Work on a result that is already on screen. */
function interaction(name, view, work, act, more) {
  const [open, files] = SESSIONS[view];
  let session;
  async function api(sources) {
    session?.close();
    session = open(sources);
    const result = await session.run();
    return (run) => work(result, session, run);
  }
  return { name, files, api, page: { view, ...act }, ...more };
}

/** Draws the whole mask about as large as a screen. */
function show(result) {
  const { width, height } = result.slices[0];
  return result.view({ layer: "objects", region: { x: 0, y: 0, width, height, step: Math.ceil(width / 1500) } });
}

const DECODED = {
  JPEG: "near.jpg",
  PNG: "photo.png",
  TIFF: "photo.tif",
  "LZW TIFF": "lzw.tif",
  DICOM: "cells.dcm",
  BMP: "photo.bmp",
  PNM: "photo.ppm",
  "progressive JPEG": "progressive.jpg",
  GIF: "photo.gif",
  WebP: "photo.webp",
  HEIC: "photo.heic",
  AVIF: "photo.avif",
};

function decoding([format, file]) {
  const api = (sources) => () => decode(sources[0]);
  return {
    name: `decode ${format}`,
    files: [file],
    // Only a browser reads AVIF.
    api: format === "AVIF" ? undefined : api,
    // This preset segments nothing until there is a stroke.
    page: { view: "segment", settings: { segment: { preset: "object" } } },
  };
}

export const CASES = [
  {
    name: "cold start",
    files: CELLS,
    api: segmentToFile(),
    page: { view: "segment", isCold: true },
    isCold: true,
    largest: 0.25,
  },
  ...Object.entries(DECODED).map(decoding),
  ...["PNG", "TIFF", "JPEG"].map((name) =>
    interaction(
      `encode ${name}`,
      "fuse",
      (result) => result.export({ kind: "fused" }, { format: name.toLowerCase() }),
      acts.download(`Result, ${name}`),
    ),
  ),

  fusion("fuse auto", PAIR, {}, { hasPeer: true }),
  fusion("fuse focus, unaligned", PAIR, { preset: "focus", focus: { align: "off" } }),
  fusion("fuse stack of 7, aligning", STACK, {}, { hasPeer: true }),
  fusion("fuse multimodal", ["near.jpg", "thermal.png"], { preset: "multimodal" }),
  fusion("fuse paper, grey", ["near.png", "far.png"], { preset: "paper" }, PAPERS),
  fusion("fuse paper", PAIR, { preset: "paper" }, PAPERS),
  // Each transform is timed with the plain rule, as in the paper's Table 1.
  ...methods.COMPARED_FUSIONS.map((options) =>
    fusion(`fuse ${methods.nameOf(options)}`, PAIR, { rule: "coef-max", ...options }, PAPERS),
  ),
  interaction("fusion metrics", "fuse", (result) => result.metrics(), acts.openMetrics, { isKept: true }),

  ...[...methods.SEGMENTATION_PRESETS, ...methods.COMPARED_SEGMENTATIONS].map(segmentation),
  interaction(
    "stroke",
    "segment",
    async (_, session, run) =>
      show(await session.run({ strokes: [{ ...STROKE, path: { ...STROKE.path, radius: 2 + run } }] })),
    acts.stroke,
  ),
  interaction(
    "slider",
    "segment",
    async ({ level, levels }, session, run) => show(await session.run({ level: ((level + run) % levels) + 1 })),
    acts.slide,
  ),
  interaction("object table", "segment", (result) => result.objects({ sortBy: "area", limit: 100 }), acts.openTable, {
    isKept: true,
  }),
  interaction("segmentation metrics", "segment", (result) => result.measures(), acts.openMetrics),
  {
    name: `batch of ${BATCH.length}`,
    files: BATCH,
    api: (sources) => () => Promise.all(sources.map((source) => segmentToFile({ csv: true })([source])())),
    page: { view: "batch", settings: { batch: { overlay: false } }, ...acts.runBatch },
    isParallel: true,
  },
];
