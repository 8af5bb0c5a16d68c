// What a batch does with each image or group, and what it writes about it.
import {
  type Controls,
  type CsvCell,
  type ExportLayer,
  type FuseOptions,
  openFusion,
  openSegmentation,
  segment,
  type SegmentOptions,
} from "pulselab";
import { EXTENSIONS, fitsPng, formatOf } from "../files/formats.js";
import { type Group, groupsOf, isFusable } from "../files/match.js";
import { withoutExtension } from "../files/names.js";
import type { Archive } from "../files/save.js";
import { fuseOptionsFor } from "../fuse/model.js";
import { PRESETS } from "../fuse/names.js";
import { segmentOptionsFor } from "../segment/model.js";
import { editsOf, listEdits } from "../state/edits.js";
import { framesIn, type Item, items, segmentSources } from "../state/library.js";
import { merged, settings } from "../state/settings.js";
import { counted, figure } from "../ui/format.js";
import { batchJob, matching } from "./plan.js";

export interface Done {
  /** The result in a few words. */
  text: string;
  /** Its line of the summary, under the plan's `columns`. */
  cells: CsvCell[];
  /** Its objects as CSV, with a header. */
  objects?: string;
}

export interface Task extends Group {
  run(archive: Archive, controls: Controls): Promise<Done>;
}

export interface Plan {
  columns: string[];
  tasks: Task[];
  /** All that the results depend on. */
  inputs: unknown;
  /** How many tasks run at once. */
  lanes: number;
}

export const NO_MATCH = "No other image matches it.";

/** So many pixels are segmented at once, in about a quarter of the memory. One image takes one core. */
const PIXELS_AT_ONCE = 8e6 * ((navigator as { deviceMemory?: number }).deviceMemory ?? 4);

/** Named by their paths, which messages and the table of objects then give. */
const filesOf = (some: Item[]): File[] => some.map(({ file, path }) => new File([file], path));

/** What was tuned on one image, as options that give another the same network. */
async function tuningOf(reference: Item[], options: SegmentOptions, controls: Controls): Promise<SegmentOptions> {
  const { parameters, polarity, level } = await segment(filesOf(reference), { ...options, ...controls });
  return { parameters, polarity, level, roi: options.roi };
}

function segmenting(): Plan {
  const { segment: common, batch } = settings.value;
  const reference = batch.sharedTuning ? segmentSources.value : undefined;
  const referenceOptions = reference && segmentOptionsFor(reference);
  const layers: ExportLayer[] = ["mask", ...(["overlay", "labels"] as const).filter((layer) => batch[layer])];
  let tuning: { of: Archive; options: Promise<SegmentOptions> } | undefined;

  const taskOf = (item: Item): Task => {
    const edits = editsOf("segment", item.path).current.value;
    return {
      name: item.path,
      items: [item],
      async run(archive, controls) {
        if (reference && tuning?.of !== archive)
          tuning = { of: archive, options: tuningOf(reference, referenceOptions!, controls) };
        const shared = await tuning?.options;
        const own = merged<SegmentOptions>(common, edits);
        const session = openSegmentation(filesOf([item]));
        try {
          const result = await session.run({ ...own, ...shared, roi: own.roi ?? shared?.roi, ...controls });
          const objects = await result.csv(controls);
          for (const layer of layers) {
            const format = formatOf(layer, item.frames.length);
            await archive.add(
              `${layer}/${withoutExtension(item.path)}`,
              EXTENSIONS[format],
              await result.export(layer, { format, ...controls }),
            );
          }
          const { count, area, coverage, volume, unit, polarity, slices } = result;
          return {
            text: `${counted(count, "object")} · ${figure(area)} ${unit}²`,
            cells: [count, area, coverage, (slices.length > 1 && volume) || "", unit, polarity],
            objects,
          };
        } finally {
          session.close();
        }
      },
    };
  };

  const largest = framesIn(items.value).reduce((most, { layout }) => Math.max(most, layout.width * layout.height), 1);
  const lanes = Math.max(1, Math.min(navigator.hardwareConcurrency, 4, Math.floor(PIXELS_AT_ONCE / largest)));
  return {
    columns: ["count", "area", "coverage", "volume", "unit", "polarity"],
    inputs: [common, listEdits().segment, layers, reference?.[0].path],
    tasks: items.value.map(taskOf),
    lanes,
  };
}

function fusing(): Plan {
  const wanted = settings.value.batch.fusedFormat;
  const taskOf = (group: Group): Task => {
    const options: FuseOptions = fuseOptionsFor(group.items);
    return {
      ...group,
      async run(archive, controls) {
        if (!isFusable(group)) throw new Error(NO_MATCH);
        const session = openFusion(filesOf(group.items));
        try {
          const result = await session.run({ ...options, ...controls });
          const format = wanted === "png" && !fitsPng(result.layout) ? "tiff" : wanted;
          const file = await archive.add(
            `fused/${group.name}`,
            EXTENSIONS[format],
            await result.export({ kind: "fused" }, { format, ...controls }),
          );
          const { preset, frames, layout } = result;
          const leftOut = frames
            .filter((frame) => frame.leftOut)
            .map(({ name }) => name)
            .join(", ");
          return {
            text: `${PRESETS[preset]} · ${layout.width} × ${layout.height}${leftOut && ` · left out ${leftOut}`}`,
            cells: [file, preset, frames.map(({ name }) => name).join(", "), leftOut, layout.width, layout.height],
          };
        } finally {
          session.close();
        }
      },
    };
  };
  // A fusion takes every core by itself.
  return {
    columns: ["result", "preset", "frames", "left_out", "width", "height"],
    inputs: [settings.value.fuse, listEdits().fuse, wanted, matching.value],
    tasks: groupsOf(items.value, matching.value).map(taskOf),
    lanes: 1,
  };
}

export const makePlan = (): Plan => (batchJob.value === "segment" ? segmenting() : fusing());
