import { batch, computed, signal } from "@preact/signals";
import {
  type FrameInfo,
  type MeasuredObject,
  openSegmentation,
  type Segmentation,
  type SegmentOptions,
  type SegmentRequest,
} from "pulselab";
import { type Edits, editsOf, forgetTuning } from "../state/edits.js";
import { Job } from "../state/job.js";
import { filesOf, framesIn, type Item, segmentSources, view } from "../state/library.js";
import { modelOf } from "../state/model.js";
import { Player } from "../state/player.js";
import { change, merged, settings } from "../state/settings.js";

export type ToolName = "select" | "object" | "background" | "region" | "remove";
export type Show = "overlay" | "split" | "mask" | "image" | "order";

/** The options for an image: the settings, and what the user has marked on it. */
export const segmentOptionsFor = ([first]: Item[]): SegmentOptions =>
  merged<SegmentOptions>(settings.value.segment, editsOf("segment", first.path).current.value);

/** Changes settings that make another network, whose level is then chosen afresh. */
export function retune(segment: SegmentOptions): void {
  batch(() => {
    forgetTuning();
    change({ segment });
  });
}

/** How masks are drawn. It outlasts a drop. */
export const look = { opacity: signal(0.3), outline: signal(true), table: signal(false) };

/** An image or a volume, its segmentation, and how the user is looking at it. */
export class Segmenter {
  readonly files: File[];
  readonly frames: FrameInfo[];
  readonly edits: Edits<SegmentOptions>;
  readonly job = new Job<Segmentation>();
  readonly player = new Player();
  readonly show = signal<Show>("overlay");
  readonly tool = signal<ToolName>("select");
  readonly brush = signal(4);
  readonly slice = signal(0);
  /** The best and the mean affinity of each generation so far. */
  readonly affinity = signal<[number, number][]>([]);
  readonly close: () => void;
  readonly #selection = signal<{ object?: MeasuredObject; of?: Segmentation }>({});

  /** Objects are numbered afresh by each run, so a selection lasts only as long as its result. */
  readonly selected = computed(() => {
    const { object, of } = this.#selection.value;
    return of === this.job.result.value ? object : undefined;
  });

  constructor(sources: Item[]) {
    this.files = filesOf(sources);
    this.frames = framesIn(sources);
    this.edits = editsOf("segment", sources[0].path);
    this.slice.value = Math.floor((this.frames.length - 1) / 2);
    const session = openSegmentation(this.files);
    const stop = this.job.follow(
      () => (view.value === "segment" ? segmentOptionsFor(sources) : undefined),
      (options) => session.run(this.#plotting(options)),
    );
    this.close = () => {
      this.player.stop();
      stop();
      session.close();
    };
  }

  #plotting(request: SegmentRequest): SegmentRequest {
    this.player.stop();
    const history: [number, number][] = [];
    return {
      ...request,
      onProgress: (progress) => {
        request.onProgress?.(progress);
        if (!progress.affinity) return;
        history.push(progress.affinity);
        this.affinity.value = [...history];
      },
    };
  }

  select(object: MeasuredObject | undefined): void {
    batch(() => {
      this.#selection.value = { object, of: this.job.result.value };
      if (object) this.slice.value = object.slice;
    });
  }
}

export const segmenter = modelOf(segmentSources, (sources) => new Segmenter(sources));
