import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { MaskView, Rectangle, Segmentation, StrokeKind } from "pulselab";
import { attempt } from "../state/notices.js";
import { Coach } from "../ui/workspace.js";
import { clamp, type Point, type Size } from "../viewer/camera.js";
import { useFrames } from "../viewer/frames.js";
import type { Handlers } from "../viewer/gestures.js";
import { BoxMark, StrokeMark } from "../viewer/marks.js";
import type { Layer } from "../viewer/scene.js";
import { Viewer } from "../viewer/viewer.js";
import { look, type Segmenter, type Show, type ToolName } from "./model.js";

export const SHOWS: Record<Show, string> = {
  overlay: "Overlay",
  split: "Before and after",
  mask: "Mask",
  image: "Original",
  order: "Firing order",
};
const COLOURS: Record<StrokeKind, string> = { object: "#00e08a", background: "#ff4fa3" };
const COACHING: Partial<Record<ToolName, string>> = {
  object: "Draw on an object.",
  background: "Draw on what is not an object.",
  region: "Drag a box round the part to use. A click removes the box.",
  remove: "Click an object to leave it out.",
};

/** The whole pixels between two corners, unless they are too few to be meant. */
function rectangleOf(from: Point, to: Point, { width, height }: Size): Rectangle | undefined {
  const span = (axis: number, most: number): number[] =>
    [from[axis], to[axis]].map((at) => clamp(Math.round(at), 0, most)).toSorted((a, b) => a - b);
  const [[left, right], [top, bottom]] = [span(0, width), span(1, height)];
  return right - left > 1 && bottom - top > 1
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : undefined;
}

function handlersOf(model: Segmenter, size: Size): Handlers {
  const { edits, job } = model;
  const tool = model.tool.value;
  const slice = model.slice.value;
  if (tool === "region") {
    return {
      tool: { shape: "box", frame: (from, to) => edits.apply({ roi: rectangleOf(from, to, size), level: undefined }) },
    };
  }
  if (tool === "object" || tool === "background") {
    const paint = (points: Point[], radius: number): void =>
      edits.apply({
        strokes: [...(edits.current.value.strokes ?? []), { kind: tool, slice, path: { points, radius } }],
        level: undefined,
      });
    return { tool: { shape: "brush", colour: COLOURS[tool], screenRadius: model.brush.value, paint } };
  }
  async function pick([x, y]: number[]): Promise<void> {
    const object = await (await job.settled())?.objectAt(slice, x, y);
    if (tool === "select") model.select(object);
    else if (object)
      edits.apply({ cleanup: { dropped: [...(edits.current.value.cleanup?.dropped ?? []), { slice, x, y }] } });
  }
  return { onPick: (point) => void attempt(() => pick(point.map(Math.floor))) };
}

function useMask(
  name: string,
  result: Segmentation | undefined,
  view: Omit<MaskView, "region"> & { slice: number },
): Layer[] {
  return useMemo(
    () =>
      result
        ? [{ name, picture: { ...result.slices[view.slice], draw: (region) => result.view({ ...view, region }) } }]
        : [],
    [result, JSON.stringify(view)],
  );
}

const cornersOf = ({ x, y, width, height }: Rectangle, margin = 0): { from: Point; to: Point } => ({
  from: [x - margin, y - margin],
  to: [x + width + margin, y + height + margin],
});

export function Stage({ model }: { model: Segmenter }): JSX.Element {
  const result = model.job.result.value;
  const slice = model.slice.value;
  const step = model.player.step.value;
  const selected = model.selected.value?.slice === slice ? model.selected.value : undefined;
  const { strokes, roi } = model.edits.current.value;
  const picture = useFrames(model.files, model.frames)[slice];

  const image: Layer = { name: "image", picture, independent: true };
  const fill = useMask("fill", result, { layer: "objects", slice });
  const outline = useMask("outline", result, { layer: "outline", slice, highlight: selected?.id });
  const mask = useMask("map", result, { layer: "mask", slice });
  const order = useMask("map", result, { layer: "order", slice });
  const firing = useMask("firing", result, { layer: "firing", slice, step });
  const opacity = look.opacity.value;
  const layers: Record<Show, Layer[]> = {
    overlay: [...(opacity ? fill.map((layer) => ({ ...layer, opacity })) : []), ...(look.outline.value ? outline : [])],
    split: mask.map((layer) => ({ ...layer, side: "after" })),
    mask,
    image: [],
    order,
  };

  const show = model.show.value;
  const coaching = step
    ? `Step ${step} of ${result?.levels}`
    : (COACHING[model.tool.value] ?? (show === "order" && "Yellow fires first, purple last, black never."));
  const handlers = handlersOf(model, picture);
  const bounds = selected?.bounds;
  return (
    <>
      <Viewer
        label={`${model.frames[slice].name}: ${SHOWS[show]}`}
        size={picture}
        layers={[image, ...(step ? firing.map((layer) => ({ ...layer, opacity: 0.8 })) : layers[show])]}
        sides={show === "split" && result && !step ? ["Original", "Mask"] : undefined}
        frozen={model.job.running.value}
        probe={picture.probe}
        reveal={bounds && [bounds.x + bounds.width / 2, bounds.y + bounds.height / 2]}
        {...handlers}
      >
        {show !== "image" &&
          strokes?.map(
            ({ kind, path, slice: on = 0 }, index) =>
              on === slice && <StrokeMark key={index} {...path} colour={COLOURS[kind]} />,
          )}
        {roi && <BoxMark {...cornersOf(roi)} />}
        {bounds && <BoxMark kind="highlight" {...cornersOf(bounds, 3)} />}
      </Viewer>
      {coaching && (
        <Coach brush={handlers.tool?.shape === "brush" && !step ? model.brush : undefined}>{coaching}</Coach>
      )}
    </>
  );
}
