import type { FromWorker } from "../protocol.js";
import type { Platform } from "./platform.js";

let starter: string | undefined;

/** A page's Content-Security-Policy binds a worker only if it is started from a `blob:` URL. */
function starterUrl(): string {
  const script = new URL("./browser-worker.js", import.meta.url).href;
  return (starter ??= URL.createObjectURL(
    new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" }),
  ));
}

export const platform: Platform = {
  cores: globalThis.navigator?.hardwareConcurrency ?? 2,
  memory: ((globalThis.navigator as { deviceMemory?: number } | undefined)?.deviceMemory ?? 4) * 2 ** 30,

  async compile() {
    // Not compileStreaming, which fails on hosts that give .wasm the wrong type.
    const response = await fetch(new URL("./pulselab.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  },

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
