import { Zip, ZipPassThrough } from "fflate";
import { nextTask } from "../state/activity.js";
import { safePath } from "./names.js";

/** Long enough for a "Save as" dialogue to be answered. */
const LINK_MS = 5 * 60_000;
/** The checksum of this many bytes takes a few milliseconds. */
const PIECE_BYTES = 1 << 20;

export function download(name: string, content: Blob | Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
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
    for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
      entry.push(bytes.subarray(offset, offset + PIECE_BYTES));
      await nextTask();
    }
    entry.push(new Uint8Array(), true);
    return name;
  }

  finish(): Blob {
    this.#zip.end();
    return new Blob(this.#parts);
  }
}
