// The package's public API. docs/api.md describes it.
import { call } from "./pool.js";

export type { CanvasPixels, Source } from "./arguments.js";
export { PulselabError } from "./error.js";
export * from "./files.js";
export * from "./fuse.js";
export type * from "./generated/types.js";
export { type Controls, setConcurrency } from "./pool.js";
export * from "./segment.js";

/** A seed for `segment`, from the system's entropy. */
export const randomSeed = (): Promise<number> => call("randomSeed", []);
