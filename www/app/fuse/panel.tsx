import type { JSX } from "preact";
import type { Alignment, ColourMap, Fusion, MultimodalOptions } from "pulselab";
import { useAnswer } from "../state/ask.js";
import { items, library, pickOut } from "../state/library.js";
import { change, settings } from "../state/settings.js";
import { Button } from "../ui/buttons.js";
import { Facts, optionsOf, Section, Select, Slider, Toggle } from "../ui/fields.js";
import { counted, duration, percent } from "../ui/format.js";
import { Keeping, Reset } from "../ui/keeping.js";
import { Headline } from "../ui/workspace.js";
import { PaperSettings } from "./advanced.js";
import { FrameList } from "./frame-list.js";
import type { Fuser } from "./model.js";
import { PRESETS } from "./names.js";

const ALIGNMENTS: Record<Alignment, string> = {
  auto: "If frames moved",
  off: "Off",
  shift: "Shift",
  similarity: "Shift, scale, turn (similarity)",
  affine: "Affine",
  homography: "Perspective (homography)",
};
const COLOUR_MAPS: Record<ColourMap, string> = {
  inferno: "Inferno",
  magma: "Magma",
  viridis: "Viridis",
  turbo: "Turbo",
};
const DEPTHS = { u8: "8-bit", u16: "16-bit", i16: "16-bit", u32: "32-bit", i32: "32-bit", f32: "float" };

export function MethodPicker(): JSX.Element {
  return (
    <Select
      label="Method"
      value={settings.value.fuse.preset}
      options={optionsOf(PRESETS)}
      // The transform and the rule are the paper's alone.
      onChange={(preset) => change({ fuse: { preset, transform: undefined, rule: undefined } })}
    />
  );
}

function summaryOf({ frames, aligned, layout }: Fusion, isAutomatic: boolean): string {
  const fused = frames.filter(({ leftOut }) => !leftOut).length;
  const count = fused < frames.length ? `${fused} of ${frames.length} frames` : counted(fused, "frame");
  const size = `${layout.width} × ${layout.height}, ${DEPTHS[layout.sampleType]}`;
  return `${count}${aligned ? ", aligned" : ""} · ${size}${isAutomatic ? "\nThe method was chosen automatically." : ""}`;
}

export function Panel({ model }: { model: Fuser }): JSX.Element {
  const result = model.job.result.value;
  const { preset: asked = "auto", focus } = settings.value.fuse;
  const preset = asked === "auto" ? result?.preset : asked;
  return (
    <>
      <div class="basics stack">
        <Headline text={result ? PRESETS[result.preset] : model.job.running.value ? "Fusing…" : "Not fused"}>
          {result ? summaryOf(result, asked === "auto") : counted(model.used.value.length, "frame")}
        </Headline>
        <MethodPicker />
        {preset === "focus" && (
          <>
            <Select
              label="Align"
              value={focus.align}
              options={optionsOf(ALIGNMENTS)}
              onChange={(align) => change({ fuse: { focus: { align } } })}
            />
            <Toggle
              label="Even out exposure"
              value={focus.matchExposure ?? false}
              onChange={(matchExposure) => change({ fuse: { focus: { matchExposure } } })}
            />
          </>
        )}
        {preset === "multimodal" && <SensorSettings model={model} />}
        <Reset tool="fuse" />
        {library.value.group && (
          <p class="hint">
            One group of a batch.{" "}
            <button type="button" class="link" onClick={() => pickOut({ group: undefined })}>
              Fuse all {items.value.length} files
            </button>
          </p>
        )}
      </div>
      <FrameList model={model} />
      <Section title="Quality and time">
        <Metrics model={model} />
      </Section>
      <Section title="Advanced">
        {asked === "paper" ? (
          <PaperSettings />
        ) : (
          <>
            <p class="hint">
              The transform, the rule and the network’s constants can be set in the paper’s own method.
            </p>
            <Button onClick={() => change({ fuse: { preset: "paper" } })}>Use the paper’s method</Button>
          </>
        )}
      </Section>
      <Keeping />
    </>
  );
}

function SensorSettings({ model }: { model: Fuser }): JSX.Element {
  const { balance = 0, falseColour } = settings.value.fuse.multimodal;
  const used = model.used.value;
  const nameOf = (frame: number): string => model.frames[frame].name;
  const set = (multimodal: MultimodalOptions): void => change({ fuse: { multimodal } });
  return (
    <>
      <Slider
        label="Balance"
        min={-1}
        max={1}
        step={0.05}
        value={balance}
        text={balance ? `${percent(Math.abs(balance))} to the ${balance < 0 ? "first" : "second"}` : "Even"}
        ends={[nameOf(used[0]), nameOf(used.at(-1)!)]}
        onChange={(balance) => set({ balance })}
      />
      <Select<number | undefined>
        label="False colour"
        value={falseColour?.frame}
        options={[[undefined, "None"], ...used.map((frame) => [frame, nameOf(frame)] as const)]}
        onChange={(frame) =>
          set({ falseColour: frame === undefined ? undefined : { frame, map: falseColour?.map ?? "inferno" } })
        }
      />
      {falseColour && (
        <Select
          label="Colour map"
          value={falseColour.map}
          options={optionsOf(COLOUR_MAPS)}
          onChange={(map) => set({ falseColour: { ...falseColour, map } })}
        />
      )}
      {used.length === 2 && <Button onClick={() => (model.placing.value = true)}>Line up by hand</Button>}
    </>
  );
}

function Metrics({ model }: { model: Fuser }): JSX.Element {
  const metrics = useAnswer(model.job, (result) => result.metrics());
  return (
    <Facts
      facts={[
        ["Mutual information, MI", metrics?.mi.toFixed(4) ?? "…"],
        ["Edges kept, Q^AB/F", metrics?.qabf.toFixed(4) ?? "…"],
        ["Time", model.job.result.value ? duration(model.job.seconds.value) : "…"],
      ]}
    />
  );
}
