import { json, share, shareAll, type Source, split } from "./arguments.js";
import type {
  EncodeOptions,
  FuseDefaults,
  FuseOptions,
  FusionLayer,
  FusionMetrics,
  FusionSummary,
  Raster,
  Region,
  Suggestion,
} from "./generated/pulselab.js";
import { call, type Controls } from "./pool.js";
import { Session } from "./session.js";

/** Fuses two or more images. A multi-page file counts as its pages. */
export async function fuse(
  sources: Source[],
  options?: FuseOptions & Controls,
): Promise<FusionSummary & { image: Raster }> {
  const [settings, controls] = split(options);
  const { summary, image } = await call("fuse", [shareAll(sources), settings], controls);
  return { ...summary, image };
}

/** Mutual information and Q^AB/F of a fused image against its registered sources. */
export async function fusionMetrics(sources: Source[], fused: Source, controls?: Controls): Promise<FusionMetrics> {
  return call("fusionMetrics", [shareAll(sources), share(fused, "The fused image")], controls);
}

/** Checks the options and fills in their defaults. Also gives the two named sets of network constants. */
export const fuseDefaults = (options?: FuseOptions): Promise<FuseDefaults> => call("fuseDefaults", [json(options)]);

/** Tells from two of them what a set of images seems to be. */
export async function suggest(sources: Source[], controls?: Controls): Promise<Suggestion> {
  const session = openFusion(sources);
  return session.suggest(controls).finally(session.close);
}

/** A fusion that is held in a worker. */
export interface Fusion extends FusionSummary {
  /** Draws a region of a layer as 8-bit sRGB with alpha. */
  view(layer: FusionLayer, region: Region, controls?: Controls): Promise<Raster>;
  /** One pixel's samples, in the layer's own units. */
  pixel(layer: FusionLayer, x: number, y: number): Promise<Float32Array>;
  /** A layer as a file, with the settings recorded in it. */
  export(layer: FusionLayer, options: EncodeOptions & Controls): Promise<Uint8Array>;
  /** Measured against the frames as they were aligned. */
  metrics(controls?: Controls): Promise<FusionMetrics>;
}

export interface FusionSession {
  /** As `suggest`. A run that follows does not repeat its work. */
  suggest(controls?: Controls): Promise<Suggestion>;
  /** Recomputes only what depends on the options that differ from the last run's. */
  run(options?: FuseOptions & Controls): Promise<Fusion>;
  close(): void;
}

export function openFusion(sources: Source[]): FusionSession {
  const handles = shareAll(sources);
  const session = new Session();
  return {
    suggest: (controls) => session.call("suggest", [handles], controls),
    async run(options) {
      const [settings, controls] = split(options);
      return {
        ...(await session.call("runFusion", [handles, settings], controls)),
        view: (layer, region, controls) =>
          session.call("viewFusion", [handles, settings, json(layer), json(region)], controls),
        pixel: (layer, x, y) => session.call("fusionPixel", [handles, settings, json(layer), x, y]),
        export(layer, options) {
          const [format, controls] = split(options);
          return session.call("exportFusion", [handles, settings, json(layer), format], controls);
        },
        metrics: (controls) => session.call("measureFusion", [handles, settings], controls),
      };
    },
    close: () => session.close(),
  };
}
