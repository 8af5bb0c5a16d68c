import { readFile } from "node:fs/promises";
import { parentPort, workerData } from "node:worker_threads";
import { decoderUrls } from "../decoders/urls.js";
import { type ReadChannel, type ReadRequest, Status, WINDOW_BYTES } from "../platform/node-reads.js";
import { serve } from "./serve.js";

const port = parentPort!;
const { status, window } = workerData as ReadChannel;

const handle = serve({
  decoders: decoderUrls(),
  compile: async (url) => WebAssembly.compile(await readFile(new URL(url))),
  post: (message, transfer) => port.postMessage(message, transfer),
  read(content, offset, buffer) {
    for (let start = 0; start < buffer.length; start += WINDOW_BYTES) {
      const length = Math.min(WINDOW_BYTES, buffer.length - start);
      Atomics.store(status, 0, Status.waiting);
      port.postMessage({ type: "read", id: content as number, offset: offset + start, length } satisfies ReadRequest);
      // A loop, because the wake-up of the last read can arrive late.
      while (Atomics.load(status, 0) === Status.waiting) Atomics.wait(status, 0, Status.waiting);
      if (Atomics.load(status, 0) === Status.failed) throw new Error("the source could not be read");
      buffer.set(window.subarray(0, length), start);
    }
  },
});

port.on("message", handle);
