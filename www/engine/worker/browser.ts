import type { ToWorker } from "../protocol.js";
import { serve } from "./serve.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const handle = serve({
  post: (message, transfer) => postMessage(message, { transfer }),
  read(content, offset, buffer) {
    const piece = (content as Blob).slice(offset, offset + buffer.length);
    buffer.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)));
  },
});

addEventListener("message", (event: MessageEvent<ToWorker>) => void handle(event.data));
// Only an uncaught exception reaches the pool, which then replaces this worker.
addEventListener("unhandledrejection", (event) => {
  throw event.reason;
});
