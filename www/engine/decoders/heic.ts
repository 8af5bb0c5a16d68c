// HEIC, through libheif's C functions: its JavaScript wrapper gives no profile, EXIF or deep samples.
import type { Layout, Raster } from "../generated/pulselab.js";
import type { Failure } from "../protocol.js";

type Libheif = Record<`_${string}`, (...args: number[]) => number> & { HEAPU8: Uint8Array; HEAPU32: Uint32Array };

export type LibheifFactory = (settings: {
  instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => unknown): unknown;
}) => Libheif;

// The values of libheif's enums.
const COLORSPACE_RGB = 1;
const CHANNEL_INTERLEAVED = 10;
const CHROMA_RGB = 10;
const CHROMA_RRGGBB_LE = 14;
const UNSUPPORTED_ERRORS = [3, 4, 11];

/** A file's primary image. Each has an instance of libheif to itself, whose memory goes with it. */
export class HeicImage {
  readonly layout: Layout;
  #lib: Libheif;
  #handle: number;
  #bits: number;

  constructor({ factory, module }: { factory: LibheifFactory; module: WebAssembly.Module }, bytes: Uint8Array) {
    const lib = factory({ instantiateWasm: (imports, ready) => ready(new WebAssembly.Instance(module, imports)) });
    this.#lib = lib;
    const context = this.#call("context_alloc");
    this.#check("context_read_from_memory_without_copy", context, this.#copyIn(bytes), bytes.length, 0);
    this.#handle = this.#output((out) => this.#check("context_get_primary_image_handle", context, out));
    this.#bits = this.#ask("get_luma_bits_per_pixel");
    this.layout = {
      width: this.#ask("get_width"),
      height: this.#ask("get_height"),
      channels: this.#ask("has_alpha_channel") ? 4 : 3,
      sampleType: this.#bits > 8 ? "u16" : "u8",
    };
  }

  /** The upright pixels. Samples of 10 or 12 bits are scaled to 16, as a photograph's are. */
  decode(): Raster {
    const isDeep = this.#bits > 8;
    const channels = this.layout.channels as 3 | 4;
    const chroma = (isDeep ? CHROMA_RRGGBB_LE : CHROMA_RGB) + channels - 3;
    const image = this.#output((out) => this.#check("decode_image", this.#handle, out, COLORSPACE_RGB, chroma, 0));
    const width = this.#call("image_get_width", image, CHANNEL_INTERLEAVED);
    const height = this.#call("image_get_height", image, CHANNEL_INTERLEAVED);
    let start = 0;
    const stride = this.#output((out) => (start = this.#call("image_get_plane", image, CHANNEL_INTERLEAVED, out)));

    const rowBytes = width * channels * (isDeep ? 2 : 1);
    const bytes = new Uint8Array(rowBytes * height);
    for (let y = 0; y < height; y++) bytes.set(this.#view(start + y * stride, rowBytes), y * rowBytes);
    const gain = 65535 / (2 ** this.#bits - 1);
    const data = isDeep ? new Uint16Array(bytes.buffer).map((value) => value * gain + 0.5) : bytes;
    return { width, height, channels, data, metadata: { icc: this.#profile(), exif: this.#exif() } };
  }

  #profile(): Uint8Array {
    const length = this.#ask("get_raw_color_profile_size");
    return this.#copyOut(length, (out) => this.#check("image_handle_get_raw_color_profile", this.#handle, out));
  }

  #exif(): Uint8Array {
    const type = this.#copyIn(new TextEncoder().encode("Exif\0"));
    const id = this.#output((out) => this.#ask("get_list_of_metadata_block_IDs", type, out, 1));
    const length = id && this.#ask("get_metadata_size", id);
    const item = this.#copyOut(length, (out) => this.#check("image_handle_get_metadata", this.#handle, id, out));
    // The item starts with the offset of its TIFF header.
    return length > 4 ? item.subarray(4 + new DataView(item.buffer).getUint32(0)) : new Uint8Array();
  }

  #call(name: string, ...args: number[]): number {
    try {
      return this.#lib[`_heif_${name}`](...args) >>> 0;
    } catch {
      throw { code: "damaged", message: "The file is damaged. Copy or export it again." } satisfies Failure;
    }
  }

  #ask(name: string, ...args: number[]): number {
    return this.#call(`image_handle_${name}`, this.#handle, ...args);
  }

  /** Calls a function that returns a `heif_error`, which C passes back through a first argument. */
  #check(name: string, ...args: number[]): void {
    const code = this.#output((error) => this.#call(name, error, ...args));
    if (code === 0) return;
    throw (
      UNSUPPORTED_ERRORS.includes(code)
        ? { code: "unsupported", message: "This form of HEIF is not read. Export it as TIFF or JPEG." }
        : { code: "damaged", message: "The file is damaged. Copy or export it again." }
    ) satisfies Failure;
  }

  /** The first word that `fill` writes through a pointer. */
  #output(fill: (pointer: number) => unknown): number {
    const pointer = this.#copyIn(new Uint8Array(16));
    fill(pointer);
    return this.#lib.HEAPU32[pointer >>> 2];
  }

  #copyIn(bytes: Uint8Array): number {
    const pointer = this.#lib["_malloc"](bytes.length) >>> 0;
    this.#lib.HEAPU8.set(bytes, pointer);
    return pointer;
  }

  #copyOut(length: number, fill: (pointer: number) => void): Uint8Array {
    const pointer = this.#copyIn(new Uint8Array(length));
    if (length > 0) fill(pointer);
    return this.#view(pointer, length).slice();
  }

  #view(pointer: number, length: number): Uint8Array {
    return this.#lib.HEAPU8.subarray(pointer, pointer + length);
  }
}
