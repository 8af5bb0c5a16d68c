import type { JSX } from "preact";
import { useCallback, useMemo } from "preact/hooks";
import type { Fusion, FusionLayer } from "pulselab";
import { Select } from "../ui/fields.js";
import { samples } from "../ui/format.js";
import { Coach } from "../ui/workspace.js";
import type { Tool } from "../viewer/gestures.js";
import type { Layer } from "../viewer/scene.js";
import { Viewer } from "../viewer/viewer.js";
import type { Fuser, Show } from "./model.js";

const SHOWS: Record<Show, string> = {
  split: "Before and after",
  fused: "Result",
  source: "Selected frame",
  origin: "Source of each area",
  depth: "Depth map",
  difference: "Result less the frame",
  subband: "Subband",
  spatialFrequency: "Spatial frequency",
  firingCounts: "Firing counts",
  decision: "Decision map",
};
const KEYS: Partial<Record<Show, string>> = {
  origin: "Each frame has its colour in the list.",
  depth: "Black is the first frame, white the last.",
  decision: "White is the first frame, black the last.",
};
const INSIDE: Show[] = ["subband", "spatialFrequency", "firingCounts", "decision"];

function showsOf(result?: Fusion): Show[] {
  const offered = (show: Show): boolean =>
    INSIDE.includes(show) ? Boolean(result?.subbands.length) : show !== "depth" || result?.preset === "focus";
  return (Object.keys(SHOWS) as Show[]).filter(offered);
}

/** What is on show, given what this result has. Painting needs the result on both sides. */
function shownBy({ show, tool, job }: Fuser): Show {
  const shown = showsOf(job.result.value).includes(show.value) ? show.value : "split";
  return shown === "split" && tool.value === "retouch" ? "fused" : shown;
}

export function layerOf(model: Fuser, result: Fusion): FusionLayer {
  const kind = shownBy(model);
  const frame = model.frame.value;
  const subband = Math.min(model.subband.value, result.subbands.length - 1);
  if (kind === "split") return { kind: "fused" };
  if (kind === "fused" || kind === "origin" || kind === "depth") return { kind };
  if (kind === "source" || kind === "difference") return { kind, frame };
  return kind === "decision" ? { kind, subband } : { kind, subband, frame };
}

export function ShowPicker({ model }: { model: Fuser }): JSX.Element {
  const result = model.job.result.value;
  const shown = shownBy(model);
  function show(next: Show): void {
    model.show.value = next;
    if (next === "split") model.tool.value = "move";
  }
  return (
    <div class="row pickers">
      <Select label="Show" value={shown} options={showsOf(result).map((one) => [one, SHOWS[one]])} onChange={show} />
      {result && INSIDE.includes(shown) && (
        <Select
          label="Subband"
          value={Math.min(model.subband.value, result.subbands.length - 1)}
          options={result.subbands.map((name, index) => [index, name])}
          onChange={(index) => (model.subband.value = index)}
        />
      )}
    </div>
  );
}

function useLayer(name: string, result: Fusion, layer: FusionLayer): Layer {
  return useMemo(
    () => ({ name, picture: { ...result.layout, draw: (region) => result.view(layer, region) } }),
    [result, JSON.stringify(layer)],
  );
}

export function Stage({ model, result }: { model: Fuser; result: Fusion }): JSX.Element {
  const shown = shownBy(model);
  const frame = model.frame.value;
  const layer = layerOf(model, result);
  const fused = useLayer("fused", result, { kind: "fused" });
  const source = useLayer("other", result, { kind: "source", frame });
  const other = useLayer("other", result, layer);
  const probe = useCallback(
    (x: number, y: number) => result.pixel(shown === "origin" ? { kind: "fused" } : layer, x, y).then(samples),
    [other],
  );

  const layers: Partial<Record<Show, Layer[]>> = {
    split: [
      { ...fused, side: "after" },
      { ...source, side: "before" },
    ],
    fused: [fused],
    origin: [fused, { ...other, opacity: 0.6 }],
  };
  const brush: Tool = {
    shape: "brush",
    colour: "#fff",
    screenRadius: model.brush.value,
    paint: (points, radius) =>
      model.edits.apply({
        retouch: [...(model.edits.current.value.retouch ?? []), { frame, path: { points, radius } }],
      }),
  };
  const isPainting = model.tool.value === "retouch";
  const { name } = model.frames[frame];
  const caption = "frame" in layer ? name : KEYS[shown];
  return (
    <>
      <Viewer
        label={SHOWS[shown]}
        size={result.layout}
        camera={model.camera}
        layers={layers[shown] ?? [other]}
        sides={shown === "split" ? [name, "Fused"] : undefined}
        frozen={model.job.running.value}
        tool={isPainting ? brush : undefined}
        probe={model.job.running.value ? undefined : probe}
      />
      {isPainting ? <Coach brush={model.brush}>Painting in {name}</Coach> : caption && <Coach>{caption}</Coach>}
    </>
  );
}
