import { computed, type ReadonlySignal, signal } from "@preact/signals";
import {
  type FrameInfo,
  type FuseOptions,
  type Fusion,
  type FusionLayer,
  type FusionSession,
  openFusion,
} from "pulselab";
import { type Edits, editsOf } from "../state/edits.js";
import { Job } from "../state/job.js";
import { filesOf, framesIn, fuseSources, type Item, view } from "../state/library.js";
import { modelOf } from "../state/model.js";
import { merged, settings } from "../state/settings.js";
import { Camera } from "../viewer/camera.js";

/** The options for a set of files: the settings, and what the user has marked on them. */
export const fuseOptionsFor = ([first]: Item[]): FuseOptions =>
  merged(settings.value.fuse, editsOf("fuse", first.path).current.value);

/** The frames that go into the fusion, in order. Loaded settings may name others, which the engine refuses. */
export function usedFramesOf(sources: Item[]): number[] {
  const all = framesIn(sources).map((_, frame) => frame);
  const { frames = all } = fuseOptionsFor(sources);
  return frames.length > 1 && frames.every((frame) => frame < all.length) ? frames : all;
}

/** Sessions that have already looked at some files, for the model of those files to carry on with. */
export const begun = new WeakMap<Item[], FusionSession>();

export type Show = "split" | FusionLayer["kind"];

/** A stack or a pair, its fusion, and how the user is looking at it. */
export class Fuser {
  readonly files: File[];
  readonly frames: FrameInfo[];
  readonly edits: Edits<FuseOptions>;
  readonly job = new Job<Fusion>();
  readonly camera = new Camera();
  readonly show = signal<Show>("split");
  readonly subband = signal(1);
  readonly tool = signal<"move" | "retouch">("move");
  readonly brush = signal(24);
  readonly placing = signal(false);
  readonly picked = signal<number>();
  readonly used: ReadonlySignal<number[]>;
  readonly close: () => void;

  /** The frame that the result is compared with, and that the brush paints from. */
  readonly frame = computed(() => {
    const result = this.job.result.value;
    const fused = result?.frames.filter(({ leftOut }) => !leftOut).map(({ frame }) => frame) ?? this.used.value;
    return fused.find((frame) => frame === this.picked.value) ?? result?.reference ?? fused[0];
  });

  constructor(sources: Item[]) {
    this.files = filesOf(sources);
    this.frames = framesIn(sources);
    this.edits = editsOf("fuse", sources[0].path);
    this.used = computed(() => usedFramesOf(sources));
    const session = begun.get(sources) ?? openFusion(this.files);
    begun.delete(sources);
    const stop = this.job.follow(() => (view.value === "fuse" ? fuseOptionsFor(sources) : undefined), session.run);
    this.close = () => {
      stop();
      session.close();
    };
  }

  /** Changes which frames are fused. Retouching from a frame that is left out goes with it, and undo brings both back. */
  use(frames: number[]): void {
    const retouch = this.edits.current.value.retouch?.filter(({ frame }) => frames.includes(frame));
    this.edits.apply({ frames, retouch: retouch?.length ? retouch : undefined });
  }
}

export const fuser = modelOf(fuseSources, (sources) => new Fuser(sources));
