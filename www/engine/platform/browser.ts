import { decoderUrls } from "../decoders/urls.js";
import type { FromWorker } from "../protocol.js";
import { fetchModule } from "./fetch-module.js";
import type { Platform } from "./platform.js";

let starter: string | undefined;

/** A page's Content-Security-Policy binds a worker only if it is started from a `blob:` URL. */
function starterUrl(): string {
  const script = new URL("./browser-worker.js", import.meta.url).href;
  // Only this side knows where a bundler has put the decoders.
  const source = `import { start } from ${JSON.stringify(script)}; start(${JSON.stringify(decoderUrls())});`;
  return (starter ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

export const platform: Platform = {
  isInteractive: true,
  cores: globalThis.navigator?.hardwareConcurrency ?? 2,
  memory: ((globalThis.navigator as { deviceMemory?: number } | undefined)?.deviceMemory ?? 4) * 2 ** 30,

  compile: () => fetchModule(new URL("./pulselab.wasm", import.meta.url)),

  spawn(onMessage, onFault) {
    const worker = new Worker(starterUrl(), { type: "module" });
    worker.addEventListener("message", (event: MessageEvent<FromWorker>) => onMessage(event.data));
    worker.addEventListener("messageerror", onFault);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      onFault(event.message);
    });
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      keepAlive() {},
      terminate: () => worker.terminate(),
    };
  },

  share(bytes) {
    const content = bytes instanceof Blob ? bytes : new Blob([bytes as Uint8Array<ArrayBuffer>]);
    return { size: content.size, content };
  },
};
