import { cancelled } from "./error.js";
import { type Args, borrow, type Controls, lead, type Output, release, takeIdle } from "./pool.js";
import type { Operations } from "./protocol.js";
import type { Runner } from "./runner.js";
import { Slots } from "./slots.js";

/**
 * A worker of its own, where Rust keeps what it has computed from one set of sources. Calls run in
 * turn. Each says all that it needs, so after a cancel or a crash the next one recomputes the state.
 */
export class Session {
  #turns = new Slots(1);
  #runner?: Runner;
  #closed = false;

  call<K extends keyof Operations>(operation: K, args: Args<K>, controls: Controls = {}): Promise<Output<K>> {
    return this.#turns.run(controls.signal ?? new AbortController().signal, async () => {
      if (!this.#closed && !this.#runner?.alive) this.#runner = takeIdle() ?? (await borrow());
      if (!this.#closed && this.#runner) return lead(this.#runner, operation, args, controls);
      this.close();
      throw cancelled();
    });
  }

  close(): void {
    const runner = this.#runner;
    this.#closed = true;
    this.#runner = undefined;
    if (runner) release(runner);
  }
}
