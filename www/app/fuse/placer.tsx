// Lining up two sensors by hand: by dragging one image over the other, or by matching points.
import { batch, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Placement } from "pulselab";
import { change } from "../state/settings.js";
import { Button } from "../ui/buttons.js";
import { Choice, Slider } from "../ui/fields.js";
import { counted, percent } from "../ui/format.js";
import { Headline, Workspace } from "../ui/workspace.js";
import type { Point, Size } from "../viewer/camera.js";
import { useFrames } from "../viewer/frames.js";
import { PinMark } from "../viewer/marks.js";
import { Viewer } from "../viewer/viewer.js";
import type { Fuser } from "./model.js";

/** Where the moving image's centre is, and its scale and turn about it. */
interface Position {
  x: number;
  y: number;
  scale: number;
  degrees: number;
}

const area = ({ width, height }: Size): number => width * height;

function positionOf(placement: Placement | undefined, moving: Size, fixed: Size): Position {
  if (!placement || !("matrix" in placement)) {
    const scale = Math.min(fixed.width / moving.width, fixed.height / moving.height);
    return { x: fixed.width / 2, y: fixed.height / 2, scale, degrees: 0 };
  }
  const [a, b] = placement.matrix;
  const { x, y } = new DOMMatrix(placement.matrix).transformPoint({ x: moving.width / 2, y: moving.height / 2 });
  return { x, y, scale: Math.hypot(a, b), degrees: (Math.atan2(b, a) * 180) / Math.PI };
}

export function Placer({ model }: { model: Fuser }): JSX.Element {
  const pictures = useFrames(model.files, model.frames);
  const [base, frame] = model.used.value.toSorted((a, b) => area(pictures[b]) - area(pictures[a]));
  const [fixed, moving] = [pictures[base], pictures[frame]];
  const [fixedName, movingName] = [model.frames[base].name, model.frames[frame].name];
  const placement = model.edits.current.value.multimodal?.placement;
  const pairs = placement && "points" in placement ? placement.points : undefined;

  const byPoints = useSignal(Boolean(pairs));
  const position = useSignal(positionOf(placement, moving, fixed));
  const opacity = useSignal(0.5);
  const from = useSignal(pairs?.map(([x, y]): Point => [x, y]) ?? []);
  const to = useSignal(pairs?.map(([, , x, y]): Point => [x, y]) ?? []);

  const { x, y, scale, degrees } = position.value;
  const matrix = new DOMMatrix()
    .translate(x, y)
    .rotate(degrees)
    .scale(scale)
    .translate(-moving.width / 2, -moving.height / 2);
  const matched = Math.min(from.value.length, to.value.length);
  const fitted = Math.log2(positionOf(undefined, moving, fixed).scale);
  const adjust = (changes: Partial<Position>): void => void (position.value = { ...position.value, ...changes });

  function apply(): void {
    const { a, b, c, d, e, f } = matrix;
    const points = from.value.slice(0, matched).map((point, index) => [...point, ...to.value[index]] as const);
    const placement = byPoints.value ? { frame, points } : { frame, matrix: [a, b, c, d, e, f] };
    batch(() => {
      change({ fuse: { preset: "multimodal", transform: undefined, rule: undefined } });
      model.edits.replace({ ...model.edits.current.value, multimodal: { placement: placement as Placement } });
      model.placing.value = false;
    });
  }

  function removeLast(): void {
    const kept = Math.max(from.value.length, to.value.length) - 1;
    for (const points of [from, to]) points.value = points.value.slice(0, kept);
  }

  const pinned = (label: string, picture: typeof fixed, points: typeof from): JSX.Element => (
    <Viewer
      key={label}
      label={label}
      size={picture}
      layers={[{ name: "frame", picture }]}
      onPick={(point) => (points.value = [...points.value, point])}
    >
      {points.value.map((point, index) => (
        <PinMark key={index} at={point} number={index + 1} />
      ))}
    </Viewer>
  );

  return (
    <Workspace
      title="Line up the images"
      toolbar={
        <Choice
          bare
          label="Line up by"
          value={byPoints.value}
          options={[
            [false, "Drag and scale"],
            [true, "Matching points"],
          ]}
          onChange={(value) => (byPoints.value = value)}
        />
      }
      panel={
        <div class="basics stack">
          <Headline text="Line them up">
            {byPoints.value
              ? "Click a feature in one image, then the same feature in the other. Two pairs give scale and rotation; three or more, far apart, do better."
              : `Drag ${movingName} over ${fixedName} until they match.`}
          </Headline>
          {byPoints.value ? (
            <div class="row spread">
              {counted(matched, "pair")}
              <Button icon="undo" disabled={!from.value.length && !to.value.length} onClick={removeLast}>
                Remove the last
              </Button>
            </div>
          ) : (
            <>
              <Slider
                label="Scale"
                min={fitted - 2}
                max={fitted + 2}
                step={0.002}
                value={Math.log2(scale)}
                text={`${(scale * 100).toFixed(1)}%`}
                onChange={(power) => adjust({ scale: 2 ** power })}
              />
              <Slider
                label="Rotation"
                min={-180}
                max={180}
                step={0.1}
                value={degrees}
                text={`${degrees.toFixed(1)}°`}
                onChange={(degrees) => adjust({ degrees })}
              />
              <Slider
                label="Opacity"
                min={0}
                max={1}
                step={0.05}
                value={opacity.value}
                text={percent(opacity.value)}
                onChange={(value) => (opacity.value = value)}
              />
            </>
          )}
        </div>
      }
      footer={
        <>
          <Button onClick={() => (model.placing.value = false)}>Cancel</Button>
          <Button look="primary" disabled={byPoints.value && !matched} onClick={apply}>
            Fuse like this
          </Button>
        </>
      }
    >
      {byPoints.value ? (
        [pinned(`Points in ${movingName}`, moving, from), pinned(`Matching points in ${fixedName}`, fixed, to)]
      ) : (
        <Viewer
          label={`${movingName} over ${fixedName}`}
          size={fixed}
          layers={[
            { name: "fixed", picture: fixed },
            { name: "moving", picture: moving, matrix, opacity: opacity.value },
          ]}
          tool={{ shape: "drag", move: (dx, dy) => adjust({ x: position.value.x + dx, y: position.value.y + dy }) }}
        />
      )}
    </Workspace>
  );
}
