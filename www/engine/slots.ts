import { cancelled } from "./error.js";

/** Lets a limited number of jobs run at once, in the order in which they came. */
export class Slots {
  limit: number;
  #running = 0;
  #waiting = new Set<() => void>();

  constructor(limit: number) {
    this.limit = limit;
  }

  async run<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    if (signal.aborted) throw cancelled();
    if (this.#running < this.limit) this.#running++;
    else await this.#wait(signal);
    try {
      return await job();
    } finally {
      const [next] = this.#waiting;
      if (next && this.#running <= this.limit) next();
      else this.#running--;
    }
  }

  #wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        signal.removeEventListener("abort", leave);
        if (signal.aborted) reject(cancelled());
        else resolve();
      };
      this.#waiting.add(leave);
      signal.addEventListener("abort", leave);
    });
  }
}
