import { computed, signal } from "@preact/signals";
import type { Region } from "pulselab";

export type Point = [number, number];

export interface Size {
  width: number;
  height: number;
}

/** An image point p is at `p * scale + (left, top)` in the viewport, in CSS pixels. */
export interface Pose {
  left: number;
  top: number;
  scale: number;
}

const MOST_SCALE = 64;
/** Room round a fitted image on a large screen, so that the floating bars cover little of it. */
const MARGIN = 24;

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** Which part of an image is in view. It keeps the image fitted until the user moves it. */
export class Camera {
  readonly viewport = signal<Size>({ width: 0, height: 0 });
  readonly image = signal<Size>({ width: 1, height: 1 });
  readonly #moved = signal<{ centre: Point; scale: number }>();

  readonly #fitScale = computed(() => {
    const { width, height } = this.viewport.value;
    const margin = width > 700 ? 2 * MARGIN : 0;
    const image = this.image.value;
    return clamp(Math.min((width - margin) / image.width, (height - margin) / image.height), 1e-6, MOST_SCALE);
  });

  readonly pose = computed((): Pose => {
    const { width, height } = this.image.value;
    const { centre, scale } = this.#moved.value ?? { centre: [width / 2, height / 2], scale: this.#fitScale.value };
    const viewport = this.viewport.value;
    return { left: viewport.width / 2 - centre[0] * scale, top: viewport.height / 2 - centre[1] * scale, scale };
  });

  /** The middle of the viewport. */
  get middle(): Point {
    const { width, height } = this.viewport.value;
    return [width / 2, height / 2];
  }

  show({ width, height }: Size): void {
    const before = this.image.peek();
    if (before.width === width && before.height === height) return;
    this.image.value = { width, height };
    this.fit();
  }

  fit(): void {
    this.#moved.value = undefined;
  }

  toImage([x, y]: Point): Point {
    const { left, top, scale } = this.pose.value;
    return [(x - left) / scale, (y - top) / scale];
  }

  contains([x, y]: Point): boolean {
    const { width, height } = this.image.value;
    return x >= 0 && y >= 0 && x < width && y < height;
  }

  #look([x, y]: Point, scale: number): void {
    const { width, height } = this.image.value;
    this.#moved.value = { centre: [clamp(x, 0, width), clamp(y, 0, height)], scale };
  }

  pan(dx: number, dy: number): void {
    const [x, y] = this.middle;
    this.#look(this.toImage([x - dx, y - dy]), this.pose.value.scale);
  }

  /** Zooms, keeping the image still under a point of the viewport. */
  zoom(factor: number, about: Point = this.middle): void {
    const scale = clamp(this.pose.value.scale * factor, Math.min(this.#fitScale.value / 2, 1), MOST_SCALE);
    const [x, y] = this.toImage(about);
    const middle = this.middle;
    this.#look([x + (middle[0] - about[0]) / scale, y + (middle[1] - about[1]) / scale], scale);
  }

  actualSize(): void {
    this.zoom(1 / this.pose.value.scale);
  }

  /** Brings an image point into view, if it is not. */
  reveal(point: Point): void {
    const { left, top, scale } = this.pose.peek();
    const { width, height } = this.viewport.peek();
    const [x, y] = [point[0] * scale + left, point[1] * scale + top];
    if (x < 0 || y < 0 || x > width || y > height) this.#look(point, scale);
  }

  /** The part of the image that is in view, at about the screen's resolution. */
  visible(): Region {
    const { width, height } = this.viewport.value;
    const image = this.image.value;
    const step = 2 ** Math.max(0, Math.round(-Math.log2(this.pose.value.scale * devicePixelRatio)));
    const [x0, y0] = this.toImage([0, 0]);
    const [x1, y1] = this.toImage([width, height]);
    const [x, y] = [clamp(Math.floor(x0), 0, image.width - 1), clamp(Math.floor(y0), 0, image.height - 1)];
    return {
      x,
      y,
      width: clamp(Math.ceil(x1), x + 1, image.width) - x,
      height: clamp(Math.ceil(y1), y + 1, image.height) - y,
      step,
    };
  }
}
