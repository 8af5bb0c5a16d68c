import { signal } from "@preact/signals";
import { drawing, nextTask, until } from "./activity.js";

/** Counts through the steps of an animation, waiting for each to be drawn. */
export class Player {
  /** Set while it plays. */
  readonly step = signal<number>();
  #turn = 0;

  async play(first: number, last: number, milliseconds: number): Promise<void> {
    const turn = ++this.#turn;
    for (let step = first; step <= last; step++) {
      this.step.value = step;
      await nextTask();
      await Promise.all([
        until(() => !drawing.count.value),
        new Promise((resolve) => setTimeout(resolve, milliseconds)),
      ]);
      if (turn !== this.#turn) return;
    }
    this.stop();
  }

  stop(): void {
    this.#turn++;
    this.step.value = undefined;
  }
}
