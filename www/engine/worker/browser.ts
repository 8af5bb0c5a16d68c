import type { DecoderUrls } from "../decoders/urls.js";
import { fetchModule } from "../platform/fetch-module.js";
import type { ToWorker } from "../protocol.js";
import { serve } from "./serve.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A long read goes in pieces, so that the file is never in memory twice. */
const PIECE_BYTES = 1 << 24;
/** Any read takes a millisecond, so a short one fetches this much, and the next may find its bytes there. */
const AHEAD_BYTES = 1 << 18;

const fetchBytes = (blob: Blob, start: number, end: number): Uint8Array =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, end)));

let ahead: { blob: Blob; start: number; bytes: Uint8Array } | undefined;

function read(blob: Blob, offset: number, buffer: Uint8Array): void {
  const end = offset + buffer.length;
  const held = ahead?.blob === blob && offset >= ahead.start && end <= ahead.start + ahead.bytes.length && ahead;
  // A read that fails must not leave bytes behind, or the file would seem readable.
  ahead = undefined;
  if (buffer.length <= AHEAD_BYTES) {
    ahead = held || { blob, start: offset, bytes: fetchBytes(blob, offset, offset + AHEAD_BYTES) };
    return buffer.set(ahead.bytes.subarray(offset - ahead.start, end - ahead.start));
  }
  for (let start = offset; start < end; start += PIECE_BYTES) {
    buffer.set(fetchBytes(blob, start, Math.min(end, start + PIECE_BYTES)), start - offset);
  }
}

export function start(decoders: DecoderUrls): void {
  const handle = serve({
    decoders,
    compile: fetchModule,
    post: (message, transfer) => postMessage(message, { transfer }),
    read: (content, offset, buffer) => read(content as Blob, offset, buffer),
  });

  addEventListener("message", (event: MessageEvent<ToWorker>) => void handle(event.data));
  // Only an uncaught exception reaches the pool, which then replaces this worker.
  addEventListener("unhandledrejection", (event) => {
    throw event.reason;
  });
}
