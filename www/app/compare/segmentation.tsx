// Li et al., Figs. 2 to 13: every method on one image.
import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { type MaskMeasures, openSegmentation, type SegmentPreset } from "pulselab";
import { Empty } from "../home/pickers.js";
import { METHODS } from "../segment/methods.js";
import { retune, segmentOptionsFor } from "../segment/model.js";
import { filesOf, type Item, segmentSources, view } from "../state/library.js";
import { modelOf } from "../state/model.js";
import { FileButton } from "../ui/buttons.js";
import { counted } from "../ui/format.js";
import { Status } from "../ui/status.js";
import { Study, thumbnailOf } from "./study.js";
import { type Column, Table, TIME } from "./table.js";
import { Tile } from "./tile.js";
import { setTruth, truth } from "./truth.js";

interface Tried extends MaskMeasures {
  count: number;
  milliseconds: number;
  thumbnail: ImageBitmap;
}

const PRESETS = (Object.keys(METHODS) as SegmentPreset[]).filter((preset) => preset !== "object");
const nameOf = (preset: SegmentPreset): string => (preset === "auto" ? "pulselab’s default" : METHODS[preset]);

const MEASURES: Column<Tried>[] = [
  { title: "Objects", of: (one) => one.count, places: 0 },
  { title: "U", of: (one) => one.uniformity, isScore: true },
  { title: "S", of: (one) => one.shape, isScore: true },
  { title: "C", of: (one) => one.contrast, isScore: true },
  { title: "E", of: (one) => one.entropy, isScore: true },
  { title: "Compound", of: (one) => one.compound, isScore: true },
];
const AGAINST_TRUTH: Column<Tried>[] = [
  { title: "Dice", of: (one) => one.dice, isScore: true },
  { title: "IoU", of: (one) => one.iou, isScore: true },
];

function studyOf(sources: Item[]): Study<Tried> {
  return new Study(() => {
    if (view.value !== "compare-segment") return undefined;
    const options = { ...segmentOptionsFor(sources), preset: undefined, level: undefined, parameters: undefined };
    const mask = truth.value.file.value;
    return {
      inputs: [options, mask?.name, mask?.lastModified],
      async trials(controls, trial) {
        const session = openSegmentation(filesOf(sources));
        try {
          for (const preset of PRESETS) {
            await trial(preset, async () => {
              const result = await session.run({ ...options, preset, ...controls });
              const slice = Math.floor((result.slices.length - 1) / 2);
              const thumbnail = await thumbnailOf(result.slices[slice], (region) =>
                result.view({ layer: "mask", slice, region }, controls),
              );
              return {
                ...(await result.measures(mask, controls)),
                count: result.count,
                milliseconds: result.milliseconds,
                thumbnail,
              };
            });
          }
        } finally {
          session.close();
        }
      },
    };
  });
}

const study = modelOf(segmentSources, studyOf);

function work(preset: SegmentPreset): void {
  batch(() => {
    retune({ preset });
    view.value = "segment";
  });
}

export function SegmentationStudy(): JSX.Element {
  const [image] = segmentSources.value;
  if (!image) {
    return (
      <Empty title="Drop an image to try every method" sample="coins" heading="h2">
        The eight methods of Li et al., Sauvola’s, and pulselab’s default, side by side.
      </Empty>
    );
  }
  const { outcomes, job } = study.value;
  const mask = truth.value.file.value;
  return (
    <>
      <div class="row spread">
        <p>Every method on {image.file.name}. Click a mask to measure and export it.</p>
        <FileButton pick="file" icon="plus" onFiles={([file]) => setTruth(file)}>
          {mask ? `True mask: ${mask.name}` : "Add or drop a true mask"}
        </FileButton>
      </div>
      <Status job={job} />
      <ul class="tiles">
        {PRESETS.map((preset) => {
          const outcome = outcomes.value.get(preset);
          const { count, dice } = outcome ?? {};
          const note =
            count === undefined
              ? undefined
              : counted(count, "object") + (dice === undefined ? "" : ` · Dice ${dice.toFixed(3)}`);
          return (
            <Tile key={preset} title={nameOf(preset)} note={note} outcome={outcome} onClick={() => work(preset)} />
          );
        })}
      </ul>
      <Table
        title="Measures"
        fileName="segmentation-methods"
        headings={["Method"]}
        columns={[...MEASURES, ...(mask ? AGAINST_TRUTH : []), TIME]}
        rows={PRESETS.map((preset) => ({ names: [nameOf(preset)], outcome: outcomes.value.get(preset) }))}
      />
      <p class="hint">
        U is uniformity, S shape, C contrast and E entropy. The compound score is taken to be their product, since the
        paper’s eq. 17 is missing. None of them says whether a mask is right: only Dice and IoU do.
      </p>
    </>
  );
}
