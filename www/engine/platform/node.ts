import { readFile } from "node:fs/promises";
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import type { FromWorker } from "../protocol.js";
import { type ReadChannel, type ReadRequest, Status, WINDOW_BYTES } from "./node-reads.js";
import type { Platform, SharedBytes } from "./platform.js";

const handles = new Map<number, WeakRef<SharedBytes>>();
const contents = new WeakMap<SharedBytes, Blob | Uint8Array>();
const forgotten = new FinalizationRegistry((id: number) => handles.delete(id));
let nextId = 0;

async function serve({ id, offset, length }: ReadRequest, { status, window }: ReadChannel): Promise<void> {
  try {
    const bytes = contents.get(handles.get(id)!.deref()!)!;
    const end = offset + length;
    window.set(
      bytes instanceof Blob
        ? new Uint8Array(await bytes.slice(offset, end).arrayBuffer())
        : bytes.subarray(offset, end),
    );
    Atomics.store(status, 0, Status.filled);
  } catch {
    Atomics.store(status, 0, Status.failed);
  }
  Atomics.notify(status, 0);
}

export const platform: Platform = {
  isInteractive: false,
  cores: availableParallelism(),
  memory: Math.min(totalmem(), process.constrainedMemory() || Infinity),

  compile: async () => WebAssembly.compile(await readFile(new URL("./pulselab.wasm", import.meta.url))),

  spawn(onMessage, onFault) {
    const channel: ReadChannel = {
      status: new Int32Array(new SharedArrayBuffer(4)),
      window: new Uint8Array(new SharedArrayBuffer(WINDOW_BYTES)),
    };
    // No execArgv: a worker refuses some of the flags that its parent may have, such as --input-type.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { workerData: channel, execArgv: [] });
    worker.on("message", (message: FromWorker | ReadRequest) =>
      message.type === "read" ? void serve(message, channel) : onMessage(message),
    );
    worker.on("error", onFault);
    worker.on("exit", onFault);
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },

  share(bytes) {
    const id = nextId++;
    const handle = { size: bytes instanceof Blob ? bytes.size : bytes.length, content: id };
    handles.set(id, new WeakRef(handle));
    contents.set(handle, bytes);
    forgotten.register(handle, id);
    return handle;
  },
};
