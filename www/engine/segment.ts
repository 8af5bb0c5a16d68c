import { json, shareAll, type Source, split } from "./arguments.js";
import type {
  CsvCell,
  EncodeOptions,
  ExportLayer,
  MaskMeasures,
  MaskView,
  MeasuredObject,
  ObjectColumn,
  ObjectQuery,
  Raster,
  SegmentationHandle,
  SegmentExtras,
  SegmentOptions,
  SegmentOutput,
  SegmentSummary,
  SizeHistogram,
  SourceHandle,
  Stroke,
  TestFunction,
  Trial,
  TrialOptions,
} from "./generated/pulselab.js";
import { call, type Controls } from "./pool.js";
import { Session } from "./session.js";

/** The options of a run. */
export interface SegmentRequest extends Omit<SegmentOptions, "strokes">, Controls {
  /** Brush strokes, or an image with a page for each slice: 255 object, 128 background, 0 unmarked. */
  strokes?: Stroke[] | Source;
}

export interface SegmentResult extends SegmentSummary, Omit<SegmentOutput, "summary"> {
  /** The first of `masks`. */
  mask: Raster;
}

type Unset = "level" | "roi" | "pixelSize" | "maxArea";
type Filled<T> = { [K in Exclude<keyof T, Unset>]-?: NonNullable<T[K]> } & Pick<T, Unset & keyof T>;
type Group = "cleanup" | "auto" | "network" | "immune" | "swarm" | "sauvola";

/** Options in which everything that has a default is present. */
export type CompleteSegmentOptions = Filled<Omit<SegmentOptions, Group>> & {
  [K in Group]: Filled<NonNullable<SegmentOptions[K]>>;
};

/** The result of one run. Its methods keep to that run's options, whatever has been run since. */
export interface Segmentation extends SegmentSummary {
  /** Draws a region of one slice as 8-bit RGBA. */
  view(view: MaskView, controls?: Controls): Promise<Raster>;
  /** Rows of the table, which has `count` in all. */
  objects(query?: ObjectQuery, controls?: Controls): Promise<MeasuredObject[]>;
  /** Where an object is in the table as the query sorts it, counted from 0. */
  rowOf(id: number, query?: ObjectQuery): Promise<number | undefined>;
  objectAt(slice: number, x: number, y: number): Promise<MeasuredObject | undefined>;
  /** By default, of the area, in 20 bins. */
  histogram(column?: ObjectColumn, bins?: number): Promise<SizeHistogram>;
  /** The whole table. To join a batch, leave the header out of all but the first. */
  csv(options?: { header?: boolean } & Controls): Promise<string>;
  /** A file of one `slice`, or else of them all, which takes TIFF if there are several. */
  export(layer: ExportLayer, options: EncodeOptions & { slice?: number } & Controls): Promise<Uint8Array>;
  /** U, S, C, E and their product. A true mask, in which objects are not 0, adds Dice and IoU. */
  measures(truth?: Source | Source[], controls?: Controls): Promise<MaskMeasures>;
}

/** An image or a stack held in a worker, so that a run redoes only what its changed options affect. */
export interface SegmentationSession {
  run(options?: SegmentRequest): Promise<Segmentation>;
  close(): void;
}

const shareEach = (sources: Source | Source[]): SourceHandle[] =>
  shareAll(Array.isArray(sources) ? sources : [sources]);

function describe(sources: SourceHandle[], { strokes, ...rest }: SegmentRequest): [SegmentationHandle, Controls] {
  const isPainted = strokes !== undefined && !Array.isArray(strokes);
  const request = isPainted ? rest : { ...rest, strokes };
  const [options, controls] = split(request);
  return [{ sources, painted: isPainted ? shareEach(strokes) : [], options }, controls];
}

/** Finds the objects in an image. All the pages of all the sources are the slices of one stack. */
export async function segment(
  sources: Source | Source[],
  { labels, objects, csv, ...request }: SegmentRequest & SegmentExtras = {},
): Promise<SegmentResult> {
  const [handle, controls] = describe(shareEach(sources), request);
  const { summary, ...output } = await call("segment", [handle, json({ labels, objects, csv })], controls);
  return { ...summary, ...output, mask: output.masks[0]! };
}

/** Fills in the defaults, and refuses an option that is unknown or out of range. */
export async function segmentDefaults(options?: SegmentOptions): Promise<CompleteSegmentOptions> {
  return (await call("segmentDefaults", [json(options)])) as CompleteSegmentOptions;
}

export function openSegmentation(sources: Source | Source[]): SegmentationSession {
  const handles = shareEach(sources);
  const session = new Session();
  return {
    async run(request = {}) {
      const [handle, runControls] = describe(handles, request);
      return {
        ...(await session.call("segmentationSummary", [handle], runControls)),
        view: (view, controls) => session.call("segmentationView", [handle, json(view)], controls),
        objects: (query, controls) => session.call("segmentationObjects", [handle, json(query)], controls),
        rowOf: (id, query) => session.call("segmentationRowOf", [handle, id, json(query)]),
        objectAt: (slice, x, y) => session.call("segmentationObjectAt", [handle, json({ slice, x, y })]),
        histogram: (column = "area", bins = 20) => session.call("segmentationHistogram", [handle, json(column), bins]),
        csv: ({ header = true, ...controls } = {}) => session.call("segmentationCsv", [handle, header], controls),
        export(layer, { slice, ...options }) {
          const [settings, controls] = split(options);
          return session.call("segmentationExport", [handle, json(layer), slice, settings], controls);
        },
        measures: async (truth = [], controls) =>
          session.call("segmentationMeasures", [handle, shareEach(truth)], controls),
      };
    },
    close: () => session.close(),
  };
}

/** Writes any table as CSV in which text cannot run as a spreadsheet's formula. */
export const toCsv = (rows: CsvCell[][]): Promise<string> => call("toCsv", [json(rows)]);

/** Runs one optimiser, from one seed, on the paper's test function (eq. 16). */
export async function optimizerTrial(options?: TrialOptions & Controls): Promise<Trial> {
  const [settings, controls] = split(options);
  return call("optimizerTrial", [settings], controls);
}

/** The test function as a square of RGBA pixels: x from −1 to 2 rightwards, and y upwards. */
export const testFunctionMap = (form: TestFunction = "printed", side = 512): Promise<Raster> =>
  call("testFunctionMap", [json(form), side]);
