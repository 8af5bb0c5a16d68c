import { batch, effect, signal, untracked } from "@preact/signals";
import type { Controls, Progress } from "pulselab";
import { computing, drawing, nextTask, until } from "./activity.js";
import { paced } from "./patience.js";

type Work<T> = (controls: Required<Controls>) => Promise<T>;

/**
 * Work that is asked for again and again, of which only the latest request matters. A request waits
 * for the one that is running, since aborting that would end its worker and lose what it has cached.
 */
export class Job<T> {
  readonly result = signal<T>();
  readonly error = signal<Error>();
  readonly running = signal(false);
  readonly cancelled = signal(false);
  readonly progress = signal<Progress>();
  readonly seconds = signal(0);
  #next?: Work<T>;
  #last?: Work<T>;
  #control?: AbortController;

  request(work: Work<T>): void {
    this.#next = this.#last = work;
    if (!this.#control) void computing.during(() => this.#drain((this.#control = new AbortController())));
  }

  /**
   * Runs again whenever `wanted` gives other options, until the returned function is called. While
   * it gives none, the job is left as it is. Another preset shares no work, so it does not wait.
   */
  follow<Options extends { preset?: string }>(
    wanted: () => Options | undefined,
    run: (options: Options & Required<Controls>) => Promise<T>,
  ): () => void {
    let last: Options | undefined;
    const stop = effect(() => {
      const options = wanted();
      if (!options || JSON.stringify(options) === JSON.stringify(last)) return;
      untracked(() => {
        if (this.running.value && options.preset !== last?.preset) this.clear();
        this.request((controls) => run({ ...options, ...controls }));
      });
      last = options;
    });
    return () => {
      stop();
      this.clear();
    };
  }

  /** The result of the latest request, once it is there. */
  async settled(): Promise<T | undefined> {
    await until(() => !this.running.value && !this.#next);
    return this.result.peek();
  }

  retry(): void {
    if (this.#last) this.request(this.#last);
  }

  /** Stops at once, and forgets the result. */
  clear(): void {
    this.#control?.abort();
    this.#control = this.#next = undefined;
    this.#settle();
  }

  cancel(): void {
    this.clear();
    this.cancelled.value = true;
  }

  #settle(result?: T, error?: Error): void {
    batch(() => {
      this.result.value = result;
      this.error.value = error;
      this.running.value = this.cancelled.value = false;
      this.progress.value = undefined;
    });
  }

  async #drain({ signal }: AbortController): Promise<void> {
    while (this.#next) {
      const work = this.#next;
      this.#next = undefined;
      batch(() => {
        this.running.value = true;
        this.cancelled.value = false;
        this.error.value = undefined;
      });
      const start = performance.now();
      const reports = paced((progress) => signal.aborted || (this.progress.value = progress));
      const [result, error] = await work({ signal, onProgress: reports.add }).then(
        (result): [T] => [result],
        (error: Error): [undefined, Error] => [undefined, error],
      );
      reports.stop();
      if (signal.aborted) return;
      batch(() => {
        this.seconds.value = (performance.now() - start) / 1000;
        this.#settle(result, error);
      });
      // Each result is drawn before the next replaces it in the worker, so a dragged slider shows them all.
      await nextTask();
      await until(() => drawing.count.value === 0);
      if (signal.aborted) return;
    }
    this.#control = undefined;
  }
}
