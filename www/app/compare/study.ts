import { effect, signal, untracked } from "@preact/signals";
import type { Controls, Raster, Region } from "pulselab";
import { Job } from "../state/job.js";
import type { Size } from "../viewer/camera.js";
import { overviewOf, toBitmap } from "../viewer/picture.js";

const THUMBNAIL_SIDE = 560;

export const thumbnailOf = async (size: Size, draw: (region: Region) => Promise<Raster>): Promise<ImageBitmap> =>
  toBitmap(await draw(overviewOf(size, THUMBNAIL_SIDE)));

/** One method's figures, or why it has none. */
export type Outcome<T> = Partial<T> & { problem?: string };

/** Runs a list of trials in turn, by name. */
export type Trials<T> = (
  controls: Required<Controls>,
  trial: (name: string, run: () => Promise<T>) => Promise<void>,
) => Promise<void>;

/** A comparison whose results fill in as they finish. It runs while its view is shown, and keeps what it has finished. */
export class Study<T> {
  readonly outcomes = signal(new Map<string, Outcome<T>>());
  readonly job = new Job<void>();
  readonly close: () => void;

  /** `plan` gives nothing while the view is hidden, and else the trials and all that they depend on. */
  constructor(plan: () => { inputs: unknown; trials: Trials<T> } | undefined) {
    let last: string | undefined;
    const stop = effect(() => {
      const planned = plan();
      untracked(() => {
        const inputs = planned && JSON.stringify(planned.inputs);
        if (inputs === last || (!planned && !this.job.running.value)) return;
        last = inputs;
        this.job.clear();
        if (planned) this.job.request((controls) => this.#run(planned.trials, controls));
      });
    });
    this.close = () => {
      stop();
      this.job.clear();
    };
  }

  #run(trials: Trials<T>, controls: Required<Controls>): Promise<void> {
    this.outcomes.value = new Map();
    return trials(controls, async (name, run) => {
      const outcome = await run().catch((error: Error) => ({ problem: error.message }));
      controls.signal.throwIfAborted();
      this.outcomes.value = new Map(this.outcomes.value).set(name, outcome as Outcome<T>);
    });
  }
}
