import { signal } from "@preact/signals";
import type { Camera, Point } from "./camera.js";

/** What a drag does, when it does not pan. Points and the radius are in the image's pixels. */
export type Tool =
  | { shape: "brush"; colour: string; screenRadius: number; paint(points: Point[], radius: number): void }
  | { shape: "box"; frame(from: Point, to: Point): void }
  | { shape: "drag"; move(dx: number, dy: number): void };

export interface Handlers {
  tool?: Tool;
  /** A click or a tap on the image, with no tool in hand. */
  onPick?: (point: Point) => void;
}

/** A press that moves less than this, in screen pixels, is a click. */
const CLICK_SLACK = 5;
export const ZOOM_STEP = Math.SQRT2;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const hundredths = (value: number): number => Math.round(value * 100) / 100;

function positionOf(event: MouseEvent, surface = event.currentTarget as Element): Point {
  const { left, top } = surface.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Turns mouse, pen, touch and keys into camera moves and strokes. The keyboard's pen is the viewport's middle. */
export class Gestures {
  handlers: Handlers = {};
  /** The stroke that is being drawn, in the image's pixels. */
  readonly path = signal<Point[]>();
  /** Where the pointer is, in the viewport. */
  readonly pointer = signal<Point>();
  readonly byKeyboard = signal(false);
  readonly #camera: Camera;
  readonly #pressed = new Map<number, Point>();
  #travel = 0;
  #spaceHeld = false;

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  #extend(position: Point): void {
    const { tool } = this.handlers;
    const point = this.#camera.toImage(position).map(hundredths) as Point;
    const path = this.path.value ?? [];
    const last = path.at(-1);
    if (last && tool?.shape === "drag") tool.move(point[0] - last[0], point[1] - last[1]);
    this.path.value = [...path, point];
  }

  #finish(): void {
    const { tool } = this.handlers;
    const path = this.path.value;
    this.path.value = undefined;
    if (path && tool?.shape === "box") tool.frame(path[0], path.at(-1)!);
    if (path && tool?.shape === "brush") {
      tool.paint(path, Math.max(0.5, hundredths(tool.screenRadius / this.#camera.pose.value.scale)));
    }
  }

  #pick(position: Point): void {
    const point = this.#camera.toImage(position);
    if (this.#camera.contains(point)) this.handlers.onPick?.(point);
  }

  onPointerDown = (event: PointerEvent): void => {
    if (event.button > 1) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const position = positionOf(event);
    this.#pressed.set(event.pointerId, position);
    this.pointer.value = position;
    this.byKeyboard.value = false;
    // A second finger makes it a pinch: what the first one drew was not meant.
    const alone = this.#pressed.size === 1 && event.button === 0 && !this.#spaceHeld;
    this.path.value = undefined;
    this.#travel = alone && !this.handlers.tool ? 0 : Infinity;
    if (alone && this.handlers.tool) this.#extend(position);
  };

  onPointerMove = (event: PointerEvent): void => {
    const position = positionOf(event);
    const before = this.#pressed.get(event.pointerId);
    this.pointer.value = position;
    if (!before) return;
    this.#pressed.set(event.pointerId, position);
    if (this.path.value) return this.#extend(position);
    this.#travel += distance(before, position);
    if (this.#travel < CLICK_SLACK) return;
    const other = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    const share = other ? 0.5 : 1;
    this.#camera.pan((position[0] - before[0]) * share, (position[1] - before[1]) * share);
    if (other) {
      const between: Point = [(position[0] + other[0]) / 2, (position[1] + other[1]) / 2];
      this.#camera.zoom(Math.max(distance(position, other), 1) / Math.max(distance(before, other), 1), between);
    }
  };

  onPointerUp = (event: PointerEvent): void => {
    if (!this.#pressed.delete(event.pointerId)) return;
    if (this.#travel < CLICK_SLACK) this.#pick(positionOf(event));
    this.#finish();
  };

  onPointerCancel = (event: PointerEvent): void => {
    this.#pressed.delete(event.pointerId);
    this.path.value = undefined;
  };

  onPointerLeave = (event: PointerEvent): void => {
    // A finger leaves as it lifts, and its read-out should stay.
    if (event.pointerType !== "touch") this.pointer.value = undefined;
  };

  onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // A trackpad's pinch comes as a wheel with Ctrl, in small steps.
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    this.#camera.zoom(Math.exp(-event.deltaY * rate), positionOf(event));
  };

  onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const camera = this.#camera;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const stride = event.shiftKey ? 4 : 40;
      camera.pan(arrow[0] * stride, arrow[1] * stride);
      if (this.path.value) this.#extend(camera.middle);
    } else if (event.key === "Enter") {
      if (!this.handlers.tool) this.#pick(camera.middle);
      else if (this.path.value) this.#finish();
      else this.#extend(camera.middle);
    } else if (event.key === "+" || event.key === "=") camera.zoom(ZOOM_STEP);
    else if (event.key === "-") camera.zoom(1 / ZOOM_STEP);
    else if (event.key === "0") camera.fit();
    else if (event.key === "1") camera.actualSize();
    else if (event.key === "Escape") this.path.value = undefined;
    else if (event.key === " ") this.#spaceHeld = true;
    else return;
    event.preventDefault();
    if (arrow || event.key === "Enter") {
      this.byKeyboard.value = true;
      this.pointer.value = camera.middle;
    }
  };

  onKeyUp = (event: KeyboardEvent): void => {
    if (event.key === " ") this.#spaceHeld = false;
  };

  onBlur = (): void => {
    this.#spaceHeld = this.byKeyboard.value = false;
  };
}
