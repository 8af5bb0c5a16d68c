// Rust reads synchronously, and Node has no FileReaderSync. So a worker asks the main thread for a
// piece, and sleeps until it is in their shared window. No source is ever copied whole.

export const WINDOW_BYTES = 1 << 22;
export const Status = { waiting: 0, filled: 1, failed: 2 } as const;

export interface ReadChannel {
  status: Int32Array;
  window: Uint8Array;
}

export interface ReadRequest {
  type: "read";
  id: number;
  offset: number;
  length: number;
}
