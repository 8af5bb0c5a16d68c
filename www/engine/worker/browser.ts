import type { DecoderUrls } from "../decoders/urls.js";
import { fetchModule } from "../platform/fetch-module.js";
import type { ToWorker } from "../protocol.js";
import { serve } from "./serve.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A long read goes in pieces, so that the file is never in memory twice. */
const PIECE_BYTES = 1 << 24;

export function start(decoders: DecoderUrls): void {
  const handle = serve({
    decoders,
    compile: fetchModule,
    post: (message, transfer) => postMessage(message, { transfer }),
    read(content, offset, buffer) {
      for (let start = 0; start < buffer.length; start += PIECE_BYTES) {
        const piece = (content as Blob).slice(offset + start, offset + Math.min(buffer.length, start + PIECE_BYTES));
        buffer.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)), start);
      }
    },
  });

  addEventListener("message", (event: MessageEvent<ToWorker>) => void handle(event.data));
  // Only an uncaught exception reaches the pool, which then replaces this worker.
  addEventListener("unhandledrejection", (event) => {
    throw event.reason;
  });
}
