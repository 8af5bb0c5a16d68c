import { Zip, ZipPassThrough } from "fflate";
import { nextTask } from "../state/activity.js";
import { safePath } from "./names.js";

/** Long enough for a "Save as" dialogue to be answered. */
const LINK_MS = 5 * 60_000;
/** A copy or a checksum of this many bytes takes a few milliseconds. */
const PIECE_BYTES = 1 << 20;

/** Gives each piece a task of its own, so that a large file does not hold up the page's thread. */
async function inPieces(bytes: Uint8Array, use: (piece: Uint8Array) => void): Promise<void> {
  for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
    use(bytes.subarray(offset, offset + PIECE_BYTES));
    await nextTask();
  }
}

export async function download(name: string, content: Blob | Uint8Array | string): Promise<void> {
  const parts: BlobPart[] = [];
  if (content instanceof Uint8Array) await inPieces(content, (piece) => parts.push(new Blob([piece as BlobPart])));
  else parts.push(content);
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: safePath(name).replaceAll("/", "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_MS);
}

/** Without a byte-order mark, Excel misreads "µm" and any name that is not English. */
export const forSpreadsheets = (csv: string): string => `\uFEFF${csv}`;

/** A zip that grows as blobs, which the browser may keep on disk. Images are compressed already, so it only stores. */
export class Archive {
  readonly #parts: Blob[] = [];
  readonly #names = new Set<string>();
  #bytes = 0;
  readonly #zip = new Zip((error, data) => {
    if (error) throw error;
    this.#parts.push(new Blob([data as BlobPart]));
  });

  /** Adds a file, under a name that is safe and that no other has. It returns that name. */
  async add(stem: string, extension: string, bytes: Uint8Array): Promise<string> {
    // Its offsets have 32 bits.
    if (this.#bytes + bytes.length > 4e9) throw new Error("The zip is full, at 4 GB. Run the rest as another batch.");
    this.#bytes += bytes.length;
    let name = `${safePath(stem)}.${extension}`;
    for (let copy = 2; this.#names.has(name.toLowerCase()); copy++) name = `${safePath(stem)}-${copy}.${extension}`;
    this.#names.add(name.toLowerCase());
    const entry = new ZipPassThrough(name);
    this.#zip.add(entry);
    await inPieces(bytes, (piece) => entry.push(piece));
    entry.push(new Uint8Array(), true);
    return name;
  }

  finish(): Blob {
    this.#zip.end();
    return new Blob(this.#parts);
  }
}
