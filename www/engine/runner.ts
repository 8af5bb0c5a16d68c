// One worker's whole life, as the pool sees it.
import { platform } from "#platform";
import { cancelled, crashed, PulselabError } from "./error.js";
import type { Thread } from "./platform/platform.js";
import { buffersIn, type FromWorker, type Operations, type Outcome, type Setup, type ToWorker } from "./protocol.js";

export type Listener = (message: Exclude<FromWorker, { type: "done" }>) => void;

export class Runner {
  alive = true;
  /** The size of its WebAssembly memory, which never shrinks. */
  memory = 0;
  #thread: Thread;
  #call?: { resolve(value: unknown): void; reject(error: Error): void; listen?: Listener };

  constructor(setup: Setup) {
    this.#thread = platform.spawn(
      (message) => this.#receive(message),
      (cause) => this.end(crashed(cause)),
    );
    this.#thread.keepAlive(false);
    this.#thread.post({ type: "setup", ...setup }, []);
  }

  /**
   * Runs one operation. The signal ends the worker, which is the only way to stop a busy loop.
   * Typed arrays in `args` are copied, unless they are a task's, which no caller owns.
   */
  async run(operation: keyof Operations, args: unknown[], signal: AbortSignal, listen?: Listener): Promise<unknown> {
    if (signal.aborted) throw cancelled();
    const cancel = (): void => this.end(cancelled());
    signal.addEventListener("abort", cancel);
    this.#thread.keepAlive(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#call = { resolve, reject, listen };
        this.#thread.post({ type: "call", operation, args }, operation === "runTask" ? [...buffersIn(args)] : []);
      });
    } finally {
      this.#call = undefined;
      this.#thread.keepAlive(false);
      signal.removeEventListener("abort", cancel);
    }
  }

  get isBusy(): boolean {
    return this.#call !== undefined;
  }

  /** Drops what a session kept. Messages keep their order, so the next call need not wait for it. */
  forget(): void {
    if (this.alive) this.#thread.post({ type: "forget" }, []);
  }

  /** Hands back the outcome of a task that this worker delegated. */
  answer(id: number, outcome: Outcome): void {
    const message: ToWorker = { type: "delegated", id, outcome };
    if (this.alive) this.#thread.post(message, [...buffersIn(outcome)]);
  }

  end(reason: Error = cancelled()): void {
    if (!this.alive) return;
    this.alive = false;
    this.#thread.terminate();
    this.#call?.reject(reason);
  }

  #receive(message: FromWorker): void {
    if (!this.alive) return;
    if (message.type !== "done") return this.#call?.listen?.(message);
    const { outcome, memory } = message;
    this.memory = memory;
    if ("value" in outcome) this.#call?.resolve(outcome.value);
    else this.#call?.reject(new PulselabError(outcome.failure.code, outcome.failure.message));
  }
}
