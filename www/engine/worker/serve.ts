// A worker's side of the protocol: it runs the calls of `src/wasm`, and is their host.
import { serveDecoders } from "../decoders/index.js";
import type { DecoderUrls } from "../decoders/urls.js";
import * as bindings from "../generated/pulselab.js";
import { buffersIn, type Failure, type FromWorker, type Outcome, type Setup, type ToWorker } from "../protocol.js";

/** All that differs between a browser and Node, on the worker's side. */
export interface Port {
  decoders: DecoderUrls;
  compile(url: string): Promise<WebAssembly.Module>;
  post(message: FromWorker, transfer: ArrayBuffer[]): void;
  /** Fills the buffer from the `content` of some `SharedBytes`. */
  read(content: unknown, offset: number, buffer: Uint8Array): void;
}

/** Rust's own errors are plain objects. Anything else is a trap, after which the module is unsound. */
const isFailure = (thrown: unknown): thrown is Failure => !(thrown instanceof Error) && "code" in Object(thrown);

/** Returns the handler of the pool's messages. It rejects only if this worker must be replaced. */
export function serve(port: Port): (message: ToWorker) => Promise<void> {
  const send = (message: FromWorker): void => port.post(message, [...buffersIn(message)]);
  const delegated = new Map<number, (outcome: Outcome) => void>();
  let nextId = 0;
  let setup: Setup;
  let memory: WebAssembly.Memory;
  // Buffers that are sent to a closed port are freed at once. Node 20 has no `ArrayBuffer.transfer`.
  const { port1: bin, port2: closed } = new MessageChannel();
  closed.close();

  // `wasm::host` imports these.
  const pulselabHost = {
    read: port.read,
    discard: (message: unknown): void => bin.postMessage(null, [...buffersIn(message)]),
    report: (progress: bindings.Progress): void => send({ type: "progress", progress }),
    helpers: (bytes: number): number => Math.min(setup.cores, Math.floor(setup.memory / (bytes >>> 0 || 1))),
    delegate: (name: string, task: unknown): Promise<unknown> =>
      new Promise((resolve, reject) => {
        delegated.set(nextId, (outcome) => ("value" in outcome ? resolve(outcome.value) : reject(outcome.failure)));
        send({ type: "delegate", id: nextId++, name, task });
      }),
  };
  Object.assign(globalThis, { pulselabHost });
  serveDecoders(port);

  return async (message) => {
    if (message.type === "setup") {
      setup = message;
      memory = bindings.initSync({ module: message.module }).memory;
    } else if (message.type === "forget") {
      bindings.forget();
    } else if (message.type === "delegated") {
      delegated.get(message.id)?.(message.outcome);
      delegated.delete(message.id);
    } else {
      let outcome: Outcome;
      try {
        outcome = { value: await Reflect.apply(Reflect.get(bindings, message.operation), undefined, message.args) };
      } catch (thrown) {
        if (!isFailure(thrown)) throw thrown;
        outcome = { failure: thrown };
      }
      delegated.clear();
      send({ type: "done", outcome, memory: memory.buffer.byteLength });
    }
  };
}
