import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { drawing, nextTask } from "../state/activity.js";
import { IconButton } from "../ui/buttons.js";
import { Icon } from "../ui/icons.js";
import { Camera, clamp, type Point, type Size } from "./camera.js";
import { Gestures, type Handlers, ZOOM_STEP } from "./gestures.js";
import { BoxMark, StrokeMark } from "./marks.js";
import { type Layer, Scene } from "./scene.js";

type Probe = (x: number, y: number) => Promise<string>;

interface Props extends Handlers {
  /** What is shown, for those who cannot see it. */
  label: string;
  size: Size;
  layers: Layer[];
  /** One that outlasts this viewer, so that the next in its place shows the same part, and at once. */
  camera?: Camera;
  /** Names the two sides of the before/after divider, and shows it. */
  sides?: [string, string];
  /** Holds back requests for pixels, while their worker is busy with a newer result. */
  frozen?: boolean;
  /** Describes one pixel. */
  probe?: Probe;
  /** A point to keep in view. */
  reveal?: Point;
  /** SVG shapes, in the image's coordinates. */
  children?: ComponentChildren;
}

/** The one viewer: layers that zoom and pan together, with a divider, tools and a read-out. */
export function Viewer({
  label,
  size,
  layers,
  camera: shared,
  sides,
  frozen = false,
  tool,
  onPick,
  probe,
  reveal,
  children,
}: Props): JSX.Element {
  const camera = useMemo(() => shared ?? new Camera(), [shared]);
  const gestures = useMemo(() => new Gestures(camera), [camera]);
  const canvas = useRef<HTMLCanvasElement>(null);
  const scene = useRef<Scene>(null);
  const divider = useSignal(0.5);
  const help = useId();
  gestures.handlers = { tool, onPick };

  useLayoutEffect(() => {
    const element = canvas.current!;
    const measure = (): void =>
      void (camera.viewport.value = { width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    // In a task of its own, since it makes the browser lay out all that has just been rendered.
    void drawing.during(() => nextTask().then(measure));
    scene.current = new Scene(element, camera);
    return () => {
      observer.disconnect();
      scene.current?.update([], 0, true);
    };
  }, [camera]);

  const split = divider.value;
  useLayoutEffect(() => {
    camera.show(size);
    if (camera.viewport.value.width) scene.current?.update(layers, split, frozen);
  });
  useLayoutEffect(() => reveal && camera.reveal(reveal), [camera, reveal?.[0], reveal?.[1]]);

  const { left, top, scale } = camera.pose.value;
  const { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onPointerLeave } = gestures;
  const { onWheel, onKeyDown, onKeyUp, onBlur } = gestures;
  return (
    <div class="viewer">
      <div
        class="surface"
        data-tool={tool?.shape ?? (onPick ? "pick" : "pan")}
        role="application"
        aria-label={label}
        aria-describedby={help}
        tabIndex={0}
        {...{ onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onPointerLeave }}
        {...{ onWheel, onKeyDown, onKeyUp, onBlur }}
      >
        <canvas ref={canvas} />
        <svg class="marks" aria-hidden="true">
          <g transform={`translate(${left} ${top}) scale(${scale})`} style={{ "--pixel": 1 / scale }}>
            {children}
            <LiveStroke gestures={gestures} scale={scale} />
          </g>
          <Cursor gestures={gestures} radius={tool?.shape === "brush" ? tool.screenRadius : undefined} />
        </svg>
      </div>
      <p id={help} hidden>
        Arrow keys pan. Plus and minus zoom, 0 fits, 1 shows actual size. Enter starts and ends a stroke at the middle.
      </p>
      {sides && <Divider share={divider} sides={sides} />}
      <Readout camera={camera} pointer={gestures.pointer} probe={probe} />
      <div class="zoom floating" role="group" aria-label={`Zoom: ${label}`}>
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.zoom(1 / ZOOM_STEP)} />
        <button type="button" class="quiet" title="Actual size" onClick={() => camera.actualSize()}>
          {Math.round(scale * 100)}%
        </button>
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.zoom(ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit to the window" onClick={() => camera.fit()} />
      </div>
    </div>
  );
}

function LiveStroke({ gestures, scale }: { gestures: Gestures; scale: number }): JSX.Element | null {
  const path = gestures.path.value;
  const { tool } = gestures.handlers;
  if (path && tool?.shape === "box") return <BoxMark from={path[0]} to={path.at(-1)!} />;
  if (path && tool?.shape === "brush") {
    return <StrokeMark points={path} radius={tool.screenRadius / scale} colour={tool.colour} />;
  }
  return null;
}

function Cursor({ gestures, radius }: { gestures: Gestures; radius?: number }): JSX.Element | null {
  const pointer = gestures.pointer.value;
  if (!pointer) return null;
  return (
    <g class="cursor" transform={`translate(${pointer})`}>
      {radius && <circle r={radius} />}
      {gestures.byKeyboard.value && <path d="M-14 0h10M4 0h10M0-14v10M0 4v10" />}
    </g>
  );
}

const DIVIDER_KEYS: Record<string, number | undefined> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

function Divider({ share, sides }: { share: Signal<number>; sides: [string, string] }): JSX.Element {
  const move = (to: number): void => void (share.value = clamp(to, 0, 1));
  return (
    <div
      class="divider"
      style={{ left: `${share.value * 100}%` }}
      role="slider"
      tabIndex={0}
      aria-label={`Divider between ${sides[0]} and ${sides[1]}`}
      aria-valuenow={Math.round(share.value * 100)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
        if (currentTarget.hasPointerCapture(pointerId)) move((clientX - left) / width);
      }}
      onKeyDown={(event) => {
        const change = DIVIDER_KEYS[event.key];
        if (!change) return;
        event.preventDefault();
        move(share.value + change);
      }}
    >
      <span class="side before">{sides[0]}</span>
      <span class="grip">
        <Icon name="sideways" />
      </span>
      <span class="side after">{sides[1]}</span>
    </div>
  );
}

function Readout({
  camera,
  pointer,
  probe,
}: {
  camera: Camera;
  pointer: Signal<Point | undefined>;
  probe?: Probe;
}): JSX.Element | null {
  const point = pointer.value && camera.toImage(pointer.value);
  const [x, y] = point && camera.contains(point) ? point.map(Math.floor) : [];
  const text = useSignal("");
  const asked = useRef<(() => Promise<string>) | null>(null);
  const busy = useRef(false);

  // One question at a time, and then the latest, so that a fast pointer builds no queue in the worker.
  useEffect(() => {
    asked.current = probe && x !== undefined ? () => probe(x, y).then((values) => `${x}, ${y} · ${values}`) : null;
    if (!asked.current) text.value = "";
    if (busy.current) return;
    busy.current = true;
    void (async () => {
      for (let answered; asked.current !== null && asked.current !== answered;) {
        answered = asked.current;
        const answer = await answered().catch(() => "");
        text.value = asked.current === null ? "" : answer;
      }
      busy.current = false;
    })();
  }, [x, y, probe]);

  return x === undefined ? null : <div class="readout floating">{text.value || `${x}, ${y}`}</div>;
}
