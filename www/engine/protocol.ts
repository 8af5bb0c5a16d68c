// The messages between the pool and its workers.
import type * as bindings from "./generated/pulselab.js";
import type { ErrorCode, Progress } from "./generated/pulselab.js";

/** What `src/wasm` exports. */
export type Operations = Omit<typeof bindings, "default" | "initSync">;

export interface Failure {
  code: ErrorCode;
  message: string;
}

export type Outcome = { value: unknown } | { failure: Failure };

export interface Setup {
  module: WebAssembly.Module;
  /** How many tasks may run at once, and the bytes of memory that they may need together. */
  cores: number;
  memory: number;
}

export type ToWorker =
  | ({ type: "setup" } & Setup)
  | { type: "forget" }
  | { type: "call"; operation: keyof Operations; args: unknown[] }
  | { type: "delegated"; id: number; outcome: Outcome };

export type FromWorker =
  | { type: "done"; outcome: Outcome; memory: number }
  | { type: "progress"; progress: Progress }
  | { type: "delegate"; id: number; name: string; task: unknown };

/** The buffers of every typed array in a message, so that they move and are not copied. */
export function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (typeof value === "object" && value) for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}
