import { batch } from "@preact/signals";
import type { JSX } from "preact";
import type { Segmentation, SegmentPreset } from "pulselab";
import { useAnswer } from "../state/ask.js";
import { framesIn, items, library, pickOut, segmentSources, seriesIn } from "../state/library.js";
import { change, settings } from "../state/settings.js";
import { Button, IconButton } from "../ui/buttons.js";
import { Curves } from "../ui/chart.js";
import { Choice, Facts, optionsOf, Section, Select, Slider, Toggle } from "../ui/fields.js";
import { counted, duration, figure, percent } from "../ui/format.js";
import { Keeping, Reset } from "../ui/keeping.js";
import { Headline } from "../ui/workspace.js";
import { Advanced, HandSetSliders } from "./advanced.js";
import { CleanupSection, ScaleSection } from "./measuring.js";
import { isTunedForEntropy, METHODS, PARAMETERS, usesPaperNetwork } from "./methods.js";
import { look, retune, type Segmenter } from "./model.js";

/** How long the firing takes to play, however many steps it has. */
const PLAY_MS = 4000;

function summaryOf({ area, coverage, volume, unit, slices }: Segmentation): string {
  if (volume !== undefined && slices.length > 1) return `${figure(volume)} ${unit}³ in ${slices.length} slices`;
  const where = slices.length > 1 ? `${slices.length} slices` : "the image";
  return `${figure(area)} ${unit}², ${(coverage * 100).toFixed(1)}% of ${where}`;
}

export function Panel({ model }: { model: Segmenter }): JSX.Element {
  const { job, frames } = model;
  const result = job.result.value;
  const { preset, polarity, channel, targetEntropy } = settings.value.segment;
  const isStack = frames.length > 1;

  function choose(preset: SegmentPreset): void {
    retune({ preset });
    if (preset === "object") model.tool.value = "object";
  }

  return (
    <>
      <div class="basics stack">
        <Headline text={result ? counted(result.count, "object") : job.running.value ? "Looking…" : "No mask yet"}>
          {!result
            ? frames[0].name
            : preset === "object" && !result.count
              ? "Draw a stroke on the object."
              : summaryOf(result)}
        </Headline>
        <Images />
        {isStack && (
          <Slider
            label="Slice"
            min={1}
            max={frames.length}
            value={model.slice.value + 1}
            text={`${model.slice.value + 1} of ${frames.length}${result ? ` · ${counted(result.slices[model.slice.value].count, "object")}` : ""}`}
            onChange={(number) => (model.slice.value = number - 1)}
          />
        )}
        <Select label="Find" value={preset} options={optionsOf(METHODS)} onChange={choose} />
        {isTunedForEntropy(preset) && (
          <p class="hint">
            The paper’s method favours any mask that covers half the image, so it is here for study and not for
            measuring.
          </p>
        )}
        {frames[0].layout.channels > 2 && (
          <Select
            label="Channel"
            value={channel}
            options={optionsOf({ luma: "Brightness", red: "Red", green: "Green", blue: "Blue" })}
            onChange={(channel) => retune({ channel })}
          />
        )}
        {preset !== "object" && (
          <Choice
            bare
            label="Objects are"
            value={polarity === "auto" ? result?.polarity : polarity}
            options={optionsOf({ bright: "Bright objects", dark: "Dark objects" })}
            onChange={(polarity) => retune({ polarity })}
          />
        )}
        {result && result.levels > 1 && <Level model={model} result={result} />}
        {preset === "pcnn" && <HandSetSliders />}
        {isTunedForEntropy(preset) && <Affinity model={model} />}
        {isTunedForEntropy(preset) && result?.affinity.length === 1 && targetEntropy < 1 && (
          <p class="hint">
            The first population already reached the target entropy.{" "}
            <button type="button" class="link" onClick={() => retune({ targetEntropy: 1 })}>
              Run every generation
            </button>
          </p>
        )}
        <button type="button" aria-pressed={look.table.value} onClick={() => (look.table.value = !look.table.value)}>
          Measurements
        </button>
        <Reset tool="segment" />
      </div>
      <CleanupSection />
      <ScaleSection fromFile={frames[0].pixelSize} isStack={isStack} />
      <Section title="Overlay">
        <Slider
          label="Opacity"
          min={0}
          max={1}
          step={0.05}
          value={look.opacity.value}
          text={percent(look.opacity.value)}
          onChange={(value) => (look.opacity.value = value)}
        />
        <Toggle label="Outline" value={look.outline.value} onChange={(value) => (look.outline.value = value)} />
      </Section>
      <Section title="Quality and time">
        <Measures model={model} />
        {preset === "auto" && <Affinity model={model} />}
      </Section>
      <Section title="Advanced">
        <Advanced />
      </Section>
      <Keeping />
      <p class="hint footnote">pulselab is not a medical device.</p>
    </>
  );
}

/** Which of several files is segmented, or whether they all are, as one volume. */
function Images(): JSX.Element | null {
  const { series } = library.value;
  if (items.value.length < 2) return null;
  const volumes = seriesIn(items.value);
  return (
    <>
      {!series && (
        <Select
          label="Image"
          value={segmentSources.value[0]}
          options={items.value.map((item) => [item, item.path])}
          onChange={(image) => pickOut({ image })}
        />
      )}
      {series && volumes.length > 1 && (
        <Select
          label="Series"
          value={segmentSources.value[0]}
          options={volumes.map((slices) => [
            slices[0],
            `${slices[0].path}, ${counted(framesIn(slices).length, "slice")}`,
          ])}
          onChange={(image) => pickOut({ image })}
        />
      )}
      <Toggle label="Files are slices of one volume" value={series} onChange={(series) => pickOut({ series })} />
    </>
  );
}

function Level({ model, result }: { model: Segmenter; result: Segmentation }): JSX.Element {
  const { edits, player } = model;
  const set = edits.current.value.level ?? settings.value.segment.level;
  const level = set ?? result.autoLevel;
  const iterates = usesPaperNetwork(result.preset);
  const slide = (level?: number): void =>
    batch(() => {
      change({ segment: { level: undefined } });
      edits.adjust({ level });
    });
  return (
    <Slider
      label={iterates ? "Iteration" : "Outline level"}
      min={1}
      max={result.levels}
      value={level}
      text={`${level} of ${result.levels}`}
      ends={iterates ? undefined : ["Tighter", "Looser"]}
      onChange={slide}
    >
      {set !== undefined && (
        <Button look="quiet" onClick={() => slide(undefined)}>
          Auto
        </Button>
      )}
      {player.step.value ? (
        <IconButton icon="pause" label="Stop the firing" onClick={() => player.stop()} />
      ) : (
        <IconButton
          icon="play"
          label="Play the firing"
          onClick={() => void player.play(1, result.levels, PLAY_MS / result.levels)}
        />
      )}
    </Slider>
  );
}

function Affinity({ model }: { model: Segmenter }): JSX.Element | null {
  const { job } = model;
  const history = job.progress.value?.affinity ? model.affinity.value : job.result.value?.affinity;
  if (!history?.length) return null;
  const curves = [0, 1].map((series) => ({ series, values: history.map((generation) => generation[series]) }));
  return <Curves title="Affinity" legend={["best", "mean"]} curves={curves} />;
}

function Measures({ model }: { model: Segmenter }): JSX.Element {
  const measures = useAnswer(model.job, (result) => result.measures());
  const result = model.job.result.value;
  const shown = (value?: number): string => value?.toFixed(4) ?? "…";
  return (
    <Facts
      facts={[
        ["Uniformity U", shown(measures?.uniformity)],
        ["Shape S", shown(measures?.shape)],
        ["Contrast C", shown(measures?.contrast)],
        ["Entropy E", shown(measures?.entropy)],
        ...(result?.parameters ?? []).map(({ name, value }): [string, string] => [
          `Chosen ${PARAMETERS[name] ?? name}`,
          figure(value),
        ]),
        ["Time", result ? duration(model.job.seconds.value) : "…"],
      ]}
    />
  );
}
