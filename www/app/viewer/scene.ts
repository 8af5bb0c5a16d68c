import type { Camera } from "./camera.js";
import type { Picture } from "./picture.js";
import { Tiles } from "./tiles.js";

export interface Layer {
  /** Layers of one name are versions of each other: the old stays up until the new has been drawn. */
  name: string;
  picture: Picture;
  opacity?: number;
  /** Keeps the layer to one side of the before/after divider. */
  side?: "before" | "after";
  /** Places a picture of another size over the image. */
  matrix?: DOMMatrix;
  /** Drawn by a worker of its own, so it need not wait while the others are frozen. */
  independent?: boolean;
}

/** From this many screen pixels for each of the image's, they are shown as squares. */
const SQUARES_FROM = 4;

/** Paints layers on a canvas of the viewport's size, however large the image is. */
export class Scene {
  readonly #canvas: HTMLCanvasElement;
  readonly #camera: Camera;
  readonly #tiles = new Map<string, Tiles>();
  #layers: Layer[] = [];
  #divider = 0;
  /** What the canvas shows, unless it lacks pixels that have come. */
  #painted: string | undefined = "";

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.#canvas = canvas;
    this.#camera = camera;
  }

  /** `divider` is a share of the viewport's width. While `frozen`, no new pixels are asked for. */
  update(layers: Layer[], divider: number, frozen: boolean): void {
    this.#layers = layers;
    this.#divider = divider;
    for (const [name, tiles] of this.#tiles) {
      if (layers.some((layer) => layer.name === name)) continue;
      tiles.close();
      this.#tiles.delete(name);
    }
    for (const { name, picture, matrix, independent } of layers) {
      const tiles = this.#tiles.get(name) ?? new Tiles(() => this.#paintArrival());
      this.#tiles.set(name, tiles);
      if (frozen && !independent) tiles.pause();
      else tiles.want(picture, matrix ? undefined : this.#camera.visible());
    }
    // Without a GPU, each paint costs the page's thread some ten milliseconds.
    if (this.#scene() !== this.#painted) this.#paint();
  }

  /** The layers of one result appear together. */
  #paintArrival(): void {
    const isComing = ({ name, independent }: Layer): boolean => !independent && this.#tiles.get(name)!.isChanging;
    if (this.#layers.some(isComing)) this.#painted = undefined;
    else this.#paint();
  }

  #scene(): string {
    const shown = this.#layers.filter(({ name }) => this.#tiles.get(name)?.hasPixels);
    const looks = shown.map(({ name, side, opacity, matrix }) => [name, side, opacity, matrix?.toString()]);
    const { viewport, pose } = this.#camera;
    return shown.length ? JSON.stringify([looks, this.#divider, viewport.value, pose.value, devicePixelRatio]) : "";
  }

  #paint(): void {
    this.#painted = this.#scene();
    const canvas = this.#canvas;
    const viewport = this.#camera.viewport.value;
    const { left, top, scale } = this.#camera.pose.value;
    const ratio = devicePixelRatio;
    const [width, height] = [Math.round(viewport.width * ratio), Math.round(viewport.height * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d")!;
    context.clearRect(0, 0, width, height);
    const divider = Math.round(this.#divider * width);
    for (const { name, side, opacity = 1, matrix } of this.#layers) {
      context.save();
      context.beginPath();
      context.rect(side === "after" ? divider : 0, 0, side === "before" ? divider : width, height);
      context.clip();
      const pose = new DOMMatrix([
        scale * ratio,
        0,
        0,
        scale * ratio,
        Math.round(left * ratio),
        Math.round(top * ratio),
      ]);
      context.setTransform(pose.multiply(matrix));
      context.globalAlpha = opacity;
      context.imageSmoothingEnabled = scale < SQUARES_FROM;
      this.#tiles.get(name)?.paint(context);
      context.restore();
    }
  }
}
