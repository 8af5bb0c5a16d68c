import type { FromWorker, ToWorker } from "../protocol.js";

/** Bytes as `wasm::host::Blob` takes them. `content` is whatever the platform's worker can read. */
export interface SharedBytes {
  size: number;
  content: unknown;
}

export interface Thread {
  post(message: ToWorker, transfer: ArrayBuffer[]): void;
  /** Whether the thread should keep the program running. */
  keepAlive(busy: boolean): void;
  terminate(): void;
}

/** All that differs between a browser and Node, on the caller's side. */
export interface Platform {
  cores: number;
  /** The machine's memory, in bytes. */
  memory: number;
  /** Whether someone waits on each call, so that workers should be started ahead of it. */
  isInteractive: boolean;
  compile(): Promise<WebAssembly.Module>;
  spawn(onMessage: (message: FromWorker) => void, onFault: (cause: unknown) => void): Thread;
  /** Lets workers read the bytes for as long as the returned object lives. */
  share(bytes: Blob | Uint8Array): SharedBytes;
}
