import type { ErrorCode } from "./generated/pulselab.js";

/** What every failed call rejects with. The message names the cause; `code` is stable. */
export class PulselabError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.name = code === "cancelled" ? "AbortError" : "PulselabError";
  }
}

export const cancelled = (): PulselabError => new PulselabError("cancelled", "The work was cancelled.");

export const crashed = (cause: unknown): PulselabError =>
  new PulselabError(
    "crashed",
    "The work ran out of memory or hit a fault, and was stopped. Try again with smaller images, or with other tabs and programs closed.",
    { cause },
  );
