// The decoders that are loaded only when a file needs them. `wasm::decoders` calls these.
import * as dicom from "../generated/pulselab-dicom.js";
import * as extras from "../generated/pulselab-extras.js";
import type { Layout, Raster } from "../generated/pulselab.js";
import type { SharedBytes } from "../platform/platform.js";
import type { Failure } from "../protocol.js";
import type { Port } from "../worker/serve.js";
import { decodeAvif, describeAvif } from "./avif.js";
import { HeicImage, type LibheifFactory } from "./heic.js";

type Codec = "heic" | "avif";

/** Loads on first use, and again after a failure. */
function lazily<T>(name: string, load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () =>
    (loaded ??= load().catch(() => {
      loaded = undefined;
      const message = `The ${name} decoder could not be loaded. Check the connection, then try again.`;
      throw { code: "unreadable", message } satisfies Failure;
    }));
}

const after =
  <A extends unknown[], R>(load: () => Promise<unknown>, work: (...args: A) => R) =>
  (...args: A): Promise<R> =>
    load().then(() => work(...args));

export function serveDecoders({ decoders: urls, compile, read }: Port): void {
  const loadDicom = lazily("DICOM", async () => dicom.initSync({ module: await compile(urls.dicom) }));
  const loadExtras = lazily("file's", async () => extras.initSync({ module: await compile(urls.extras) }));
  const loadHeic = lazily("HEIC", async () => {
    const [script, module] = await Promise.all([import(urls.heifScript), compile(urls.heifModule)]);
    return { factory: script.default as LibheifFactory, module };
  });

  function bytesOf({ size, content }: SharedBytes): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(size);
    try {
      read(content, 0, bytes);
    } catch {
      throw { code: "unreadable", message: "The file could not be read." } satisfies Failure;
    }
    return bytes;
  }

  const functions = {
    describeDicom: after(loadDicom, dicom.describeDicom),
    decodeDicom: after(loadDicom, dicom.decodeDicom),
    describeSimple: after(loadExtras, extras.describeSimple),
    decodeSimple: after(
      loadExtras,
      ({ content, size }: SharedBytes, frame: number, take: (samples: Uint8Array) => void) =>
        extras.decodeSimple(content, size, frame, take),
    ),
    inksToSrgb: after(loadExtras, extras.inksToSrgb),
    describeHeif: async (codec: Codec, file: SharedBytes): Promise<Layout> =>
      codec === "avif" ? describeAvif(bytesOf(file)) : new HeicImage(await loadHeic(), bytesOf(file)).layout,
    decodeHeif: async (codec: Codec, file: SharedBytes): Promise<Raster> =>
      codec === "avif" ? decodeAvif(bytesOf(file)) : new HeicImage(await loadHeic(), bytesOf(file)).decode(),
  };
  const pulselabDecode = (name: keyof typeof functions, args: unknown[]): Promise<unknown> =>
    Reflect.apply(functions[name], undefined, args);
  Object.assign(globalThis, { pulselabDecode });
}
