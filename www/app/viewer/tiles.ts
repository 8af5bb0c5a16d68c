import type { Region } from "pulselab";
import { drawing } from "../state/activity.js";
import { report } from "../state/notices.js";
import type { Size } from "./camera.js";
import { overviewOf, type Picture, toBitmap } from "./picture.js";

interface Tile {
  picture: Picture;
  region: Region;
  bitmap: ImageBitmap;
}

const OVERVIEW_SIDE = 1024;
/** The most pixels of detail. iOS refuses a canvas of more than 16.7 MP. */
const MOST_PIXELS = 8e6;
/** Detail is fetched on a grid of this many of its pixels, so that small moves need no new request. */
const GRID = 128;

const covers = (outer: Region, inner: Region): boolean =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

function detailFor(visible: Region, size: Size): Region {
  const grid = GRID * visible.step;
  const [x, y] = [Math.floor(visible.x / grid) * grid, Math.floor(visible.y / grid) * grid];
  const width = Math.min(Math.ceil((visible.x + visible.width) / grid) * grid, size.width) - x;
  const height = Math.min(Math.ceil((visible.y + visible.height) / grid) * grid, size.height) - y;
  const { step } = visible;
  return (width * height) / step ** 2 > MOST_PIXELS
    ? detailFor({ ...visible, step: 2 * step }, size)
    : { x, y, width, height, step };
}

/**
 * The pixels of one layer: an overview of all of it, and the detail that was last in view. One
 * request is under way at a time, and the pixels of the picture before stay up until it returns.
 */
export class Tiles {
  #overview?: Tile;
  #detail?: Tile;
  #wanted?: { picture: Picture; visible?: Region };
  #failed?: Picture;
  #fetching = false;
  #closed = false;
  readonly #repaint: () => void;

  constructor(repaint: () => void) {
    this.#repaint = repaint;
  }

  get hasPixels(): boolean {
    return Boolean(this.#overview ?? this.#detail);
  }

  /** Whether the first pixels of a new picture are on their way. */
  get isChanging(): boolean {
    const { picture } = this.#wanted ?? {};
    return Boolean(picture) && ![this.#failed, this.#overview?.picture, this.#detail?.picture].includes(picture);
  }

  /** Asks for a picture's overview, and for the visible region in detail if one is given. */
  want(picture: Picture, visible?: Region): void {
    this.#wanted = { picture, visible };
    if (!this.#fetching && this.#missing()) void drawing.during(() => this.#fetch());
  }

  /** Asks for nothing more until the next `want`. */
  pause(): void {
    this.#wanted = undefined;
  }

  close(): void {
    this.pause();
    this.#closed = true;
    this.#overview?.bitmap.close();
    this.#detail?.bitmap.close();
  }

  #missing(): Omit<Tile, "bitmap"> | undefined {
    if (!this.#wanted || this.#wanted.picture === this.#failed) return undefined;
    const { picture, visible } = this.#wanted;
    const overview = overviewOf(picture, OVERVIEW_SIDE);
    const needs = visible ? [detailFor(visible, picture), overview] : [overview];
    const held = [this.#overview, this.#detail].filter((tile) => tile?.picture === picture) as Tile[];
    const region = needs.find((need) => !held.some(({ region }) => region.step <= need.step && covers(region, need)));
    return region && { picture, region };
  }

  async #fetch(): Promise<void> {
    this.#fetching = true;
    for (let next; (next = this.#missing());) {
      const { picture, region } = next;
      try {
        this.#keep({ picture, region, bitmap: await toBitmap(await picture.draw(region)) });
      } catch (error) {
        this.#failed = picture;
        if (!this.#closed) this.#repaint();
        if (picture === this.#wanted?.picture) report(error);
      }
    }
    this.#fetching = false;
  }

  #keep(tile: Tile): void {
    if (this.#closed) return tile.bitmap.close();
    const before = [this.#overview, this.#detail];
    if (this.#overview?.picture !== tile.picture) this.#overview = undefined;
    if (this.#detail?.picture !== tile.picture) this.#detail = undefined;
    if (covers(tile.region, overviewOf(tile.picture, OVERVIEW_SIDE))) this.#overview = tile;
    else this.#detail = tile;
    for (const old of before) if (old !== this.#overview && old !== this.#detail) old?.bitmap.close();
    this.#repaint();
  }

  /** Paints in the picture's own coordinates. */
  paint(context: CanvasRenderingContext2D): void {
    const [overview, detail] = [this.#overview, this.#detail];
    const sharper = detail && !(overview && overview.region.step <= detail.region.step) ? detail : undefined;
    if (overview) paintTile(context, overview, sharper?.region);
    if (sharper) paintTile(context, sharper);
  }
}

/** Layers may be see-through, so the overview must leave a hole for the detail. */
function paintTile(context: CanvasRenderingContext2D, { region, bitmap }: Tile, hole?: Region): void {
  const { x, y, width, height, step } = region;
  context.save();
  if (hole) {
    context.beginPath();
    for (const box of [region, hole]) context.rect(box.x, box.y, box.width, box.height);
    context.clip("evenodd");
  }
  context.drawImage(bitmap, 0, 0, width / step, height / step, x, y, width, height);
  context.restore();
}
