// Whether the screen has caught up with what was asked. <html data-state> says "working" or "ready".
import { effect, signal } from "@preact/signals";

/** Counts things that are under way. */
class Tally {
  readonly count = signal(0);

  /** Counts `work` until it has ended and what it changed has been rendered, which may start more. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.count.value = this.count.peek() + 1;
    try {
      return await work();
    } finally {
      void nextTask().then(() => this.count.value--);
    }
  }
}

export const computing = new Tally();
export const drawing = new Tally();

/** Waits a task, by when components have rendered. A timer would be slowed in a hidden tab. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.addEventListener("message", resolve);
    port1.start();
  }).finally(() => port1.close());
}

/** Waits until a condition on signals holds. */
export function until(condition: () => unknown): Promise<void> {
  return new Promise((resolve) => {
    effect(function () {
      if (!condition()) return;
      this.dispose();
      resolve();
    });
  });
}

export const isReady = (): boolean => computing.count.value + drawing.count.value === 0;

effect(() => {
  document.documentElement.dataset.state = isReady() ? "ready" : "working";
});
