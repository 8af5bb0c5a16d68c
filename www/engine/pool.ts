// The workers. Each call has a lead worker, where Rust plans the work and adds up the shares, and
// borrows a helper for each task that the lead delegates. This thread only carries messages.
import { platform } from "#platform";
import { crashed, PulselabError } from "./error.js";
import type { Progress } from "./generated/pulselab.js";
import type { Operations, Outcome } from "./protocol.js";
import { Runner } from "./runner.js";
import { Slots } from "./slots.js";

export interface Controls {
  /** Cancels the call at once. It then rejects with the code `cancelled`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type Args<K extends keyof Operations> = Operations[K] extends (...args: infer A) => unknown ? A : never;
export type Output<K extends keyof Operations> = Operations[K] extends (...args: never) => infer R ? Awaited<R> : never;

type Timer = ReturnType<typeof setTimeout>;

const IDLE_MS = 10_000;
/** After so long with no call, starting spare workers slows nothing. */
const QUIET_MS = 300;
const SMALL_BYTES = 32 << 20;
/** A worker that grew past this is soon ended, which is the only way to free its memory. */
const LARGE_BYTES = 256 << 20;
/** It waits so long for the next call of a loop, which would spend half its time on fresh memory. */
const LARGE_IDLE_MS = 1000;
/** Past this, adding up the shares takes longer than making them. */
const MOST_HELPERS = 8;

const leads = new Slots(Math.min(platform.cores, MOST_HELPERS));
const helpers = new Slots(leads.limit);
const idle = new Map<Runner, Timer | undefined>();
let running = 0;
let quiet: Timer | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/** Sets how many cores calls use from now on. The default is all of them, up to eight. */
export function setConcurrency(cores: number): void {
  if (!Number.isInteger(cores) || cores < 1 || cores > 64) {
    throw new PulselabError("bad-option", `The concurrency is ${cores}, but must be a whole number from 1 to 64.`);
  }
  leads.limit = helpers.limit = cores;
  for (const runner of idle.keys()) retire(runner);
}

function compile(): Promise<WebAssembly.Module> {
  return (compiled ??= platform.compile().catch((cause: unknown) => {
    compiled = undefined;
    throw cause instanceof WebAssembly.CompileError
      ? new PulselabError(
          "unsupported",
          "pulselab needs WebAssembly with SIMD. Update the browser, or allow WebAssembly.",
          { cause },
        )
      : new PulselabError(
          "unreadable",
          "pulselab's own code could not be loaded. Check the connection, then try again.",
          { cause },
        );
  }));
}

/** An idle worker, at once, so that work starts before its caller goes on to draw. The caller has it alone. */
export function takeIdle(): Runner | undefined {
  // The one used last, so that spare workers time out.
  for (const [runner, timer] of [...idle].toReversed()) {
    clearTimeout(timer);
    idle.delete(runner);
    if (runner.alive) return runner;
  }
  return undefined;
}

/** An idle worker, or else a new one. */
export async function borrow(): Promise<Runner> {
  const module = await compile();
  return takeIdle() ?? start(module);
}

const start = (module: WebAssembly.Module): Runner =>
  new Runner({ module, cores: helpers.limit, memory: platform.memory / 2 });

function retire(runner: Runner): void {
  clearTimeout(idle.get(runner));
  idle.delete(runner);
  // Freeing a large memory stalls every thread, so a page first gets time to draw what has just happened.
  if (platform.isInteractive) later(() => runner.end(), QUIET_MS);
  else runner.end();
}

/** A lead, its helpers and a viewer. */
const usualWorkers = (): number => helpers.limit + 2;

/** Returns a borrowed worker. A few small ones are kept for good, since a start takes longer than a small job. */
function giveBack(runner: Runner): void {
  if (!runner.alive) return;
  const isKept = runner.memory <= SMALL_BYTES && idle.size < usualWorkers();
  const ms = runner.memory > LARGE_BYTES ? LARGE_IDLE_MS : IDLE_MS;
  idle.set(runner, isKept ? undefined : later(() => retire(runner), ms));
}

/** Takes back a session's worker. If it is at work, that work is cancelled. */
export function release(runner: Runner): void {
  if (runner.isBusy) return runner.end();
  if (runner.memory > LARGE_BYTES) return retire(runner);
  runner.forget();
  giveBack(runner);
}

/** A timer that does not keep Node running. */
function later(act: () => void, ms: number): Timer {
  const timer = setTimeout(act, ms);
  (timer as { unref?(): void }).unref?.();
  return timer;
}

/** Starts the workers that the next call will need. */
async function startSpares(): Promise<void> {
  const module = await compile();
  if (running) return;
  while (idle.size < usualWorkers()) giveBack(start(module));
}

async function withRunner<T>(slots: Slots, signal: AbortSignal, job: (runner: Runner) => Promise<T>): Promise<T> {
  return slots.run(signal, async () => {
    const runner = takeIdle() ?? (await borrow());
    try {
      return await job(runner);
    } finally {
      giveBack(runner);
    }
  });
}

/** Runs an operation on a lead worker, and its tasks on helpers. */
export async function lead<K extends keyof Operations>(
  runner: Runner,
  operation: K,
  args: Args<K>,
  { signal = new AbortController().signal, onProgress }: Controls,
): Promise<Output<K>> {
  const tasks = new Set<AbortController>();

  async function help(name: string, task: unknown): Promise<Outcome> {
    const ended = new AbortController();
    tasks.add(ended);
    try {
      return {
        value: await withRunner(helpers, ended.signal, (helper) => helper.run("runTask", [name, task], ended.signal)),
      };
    } catch (error) {
      const { code, message } = error instanceof PulselabError ? error : crashed(error);
      return { failure: { code, message } };
    } finally {
      tasks.delete(ended);
    }
  }

  running++;
  try {
    return (await runner.run(operation, args, signal, (message) => {
      if (message.type === "progress") onProgress?.(message.progress);
      else void help(message.name, message.task).then((outcome) => runner.answer(message.id, outcome));
    })) as Output<K>;
  } finally {
    for (const task of tasks) task.abort();
    running--;
    for (const other of idle.keys()) if (other.memory > LARGE_BYTES) retire(other);
    clearTimeout(quiet);
    if (platform.isInteractive) quiet = later(() => void startSpares(), QUIET_MS);
    // Naming `args` here keeps the sources that they share alive until the call has ended.
    args.length = 0;
  }
}

/** Runs an operation that keeps no state. */
export async function call<K extends keyof Operations>(
  operation: K,
  args: Args<K>,
  controls: Controls = {},
): Promise<Output<K>> {
  const signal = controls.signal ?? new AbortController().signal;
  return withRunner(leads, signal, (runner) => lead(runner, operation, args, controls));
}
