// Files in the formats that pulselab reads and does not write.
import { readFileSync } from "node:fs";
import { draw } from "./images.js";

/** Red and green above, blue and light grey below. */
export const quadrants = draw(
  64,
  48,
  (x, y, channel) => {
    const quadrant = (x < 32 ? 0 : 1) + (y < 24 ? 0 : 2);
    return quadrant === 3 ? 220 : quadrant === channel ? 200 : 40;
  },
  { channels: 3 },
);

// Node has no encoder for these, so they are `quadrants` as Pillow and pillow-heif saved it.
const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));
export const avif = () => fixture("quadrants.avif");
export const heic = () => fixture("quadrants.heic");
/** Ten bits deep and stored on its side, with an sRGB profile and EXIF that repeats the turn. */
export const deepTurnedHeic = () => fixture("quadrants-10-bit-turned.heic");

export const PATIENT = "Private^Patient";
export const SYNTAX = {
  implicit: "1.2.840.10008.1.2",
  explicit: "1.2.840.10008.1.2.1",
  rle: "1.2.840.10008.1.2.5",
  jpeg: "1.2.840.10008.1.2.4.50",
  losslessJpeg: "1.2.840.10008.1.2.4.70",
  jpeg2000: "1.2.840.10008.1.2.4.90",
};

const UNDEFINED_LENGTH = 0xffffffff;
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const words = (...values) => bytesOf(Uint16Array.from(values));
const longs = (...values) => bytesOf(Uint32Array.from(values));
const even = (bytes, padding = 0) => (bytes.length % 2 ? Buffer.concat([bytes, Buffer.of(padding)]) : bytes);
const item = (bytes) => Buffer.concat([words(0xfffe, 0xe000), longs(even(bytes).length), even(bytes)]);

/** `[tag, type, value]`, where a sequence's value is a list of items, each a list of elements. */
function element([tag, type, value], implicit) {
  if (value === undefined) return Buffer.alloc(0);
  const isList = type === "SQ" || (type === "OB" && Array.isArray(value));
  let body;
  if (isList) {
    const items = value.map((part) => item(type === "SQ" ? elements(part, implicit) : Buffer.from(part)));
    body = Buffer.concat([...items, words(0xfffe, 0xe0dd, 0, 0)]);
  } else if (type === "US") body = words(...[value].flat());
  else if (ArrayBuffer.isView(value)) body = even(bytesOf(value));
  else body = even(Buffer.from([value].flat().join("\\")), type === "UI" ? 0 : 32);
  const length = isList ? UNDEFINED_LENGTH : body.length;
  const long = ["OB", "OW", "SQ"].includes(type);
  const header = implicit
    ? [longs(length)]
    : [Buffer.from(type), ...(long ? [words(0), longs(length)] : [words(length)])];
  return Buffer.concat([words(tag >>> 16, tag & 0xffff), ...header, body]);
}

const elements = (list, implicit) => Buffer.concat(list.map((one) => element(one, implicit)));

/** DICOM's run-length coding, with every byte as a run of two or a literal. */
export function rle({ data, channels }) {
  const [bytes, size] = [bytesOf(data), data.BYTES_PER_ELEMENT];
  const segments = Array.from({ length: size * channels }, (_, index) => {
    const place = index - (index % size) + (size - 1 - (index % size));
    const plane = bytes.filter((_, at) => at % (size * channels) === place);
    const codes = [];
    for (let at = 0; at < plane.length; at++)
      codes.push(...(plane[at] === plane[at + 1] ? [255, plane[at++]] : [0, plane[at]]));
    return Buffer.from(codes);
  });
  const header = new Uint32Array(16).fill(segments.length, 0, 1);
  segments.reduce((offset, segment, index) => (header[index + 1] = offset) + segment.length, 64);
  return Buffer.concat([bytesOf(header), ...segments]);
}

/** A grey raster of up to 15 bits as a lossless JPEG, which codes each difference from the left. */
export function losslessJpeg({ width, height, data }) {
  let bits = "";
  data.forEach((value, index) => {
    const difference = value - (index === 0 ? 1 << 14 : data[index - (index % width ? 1 : width)]);
    const size = 32 - Math.clz32(Math.abs(difference));
    bits += size.toString(2).padStart(5, "0");
    if (size) bits += (difference + (difference < 0 ? (1 << size) - 1 : 0)).toString(2).padStart(size, "0");
  });
  const scan = bits
    .match(/.{1,8}/g)
    .flatMap((byte) => (byte.includes("0") ? [parseInt(byte.padEnd(8, "1"), 2)] : [255, 0]));
  const sizes = Array.from({ length: 16 }, (_, size) => size);
  const segment = (marker, body) => [0xff, marker, 0, body.length + 2, ...body];
  return Uint8Array.from(
    [
      [0xff, 0xd8],
      segment(0xc3, [15, height >> 8, height & 255, width >> 8, width & 255, 1, 1, 0x11, 0]),
      segment(0xc4, [0, ...sizes.map((length) => (length === 4 ? 16 : 0)), ...sizes]),
      segment(0xda, [1, 1, 0, 1, 0, 0]),
      scan,
      [0xff, 0xd9],
    ].flat(),
  );
}

/**
 * A DICOM file of one raster, or of a list of frames. `z` is a position in millimetres, or one for each
 * frame. A compressed `syntax` takes `fragments`. `spacing` is down, then across.
 */
export function dicom(images, options = {}) {
  const frames = [images].flat();
  const { width, height, channels, data } = frames[0];
  const { syntax = SYNTAX.explicit, bits = 8 * data.BYTES_PER_ELEMENT, z, fragments, extra = [] } = options;
  const position = (z) => [0x00200032, "DS", z === undefined ? undefined : [-100, -100, z]];
  const samples = Buffer.concat(frames.map((frame) => bytesOf(frame.data)));
  const dataSet = [
    [0x00080060, "CS", "CT"],
    [0x00100010, "PN", PATIENT],
    [0x0020000e, "UI", options.series ?? "1.2.3"],
    [0x00200013, "IS", options.instance],
    position(Array.isArray(z) ? undefined : z),
    [0x00200037, "DS", [1, 0, 0, 0, 1, 0]],
    [0x00280002, "US", channels],
    [0x00280004, "CS", options.photometric ?? (channels === 1 ? "MONOCHROME2" : "RGB")],
    [0x00280008, "IS", frames.length],
    [0x00280010, "US", height],
    [0x00280011, "US", width],
    [0x00280030, "DS", options.spacing],
    [0x00280100, "US", 8 * data.BYTES_PER_ELEMENT],
    [0x00280101, "US", bits],
    [0x00280103, "US", data instanceof Int16Array ? 1 : 0],
    [0x00281052, "DS", options.intercept],
    [0x00281053, "DS", options.slope],
    ...extra,
    [0x52009230, "SQ", Array.isArray(z) ? z.map((z) => [[0x00209113, "SQ", [[position(z)]]]]) : undefined],
    fragments ? [0x7fe00010, "OB", [[], ...fragments]] : [0x7fe00010, "OW", samples],
  ];
  const meta = elements([[0x00020010, "UI", syntax]]);
  const start = [Buffer.alloc(128), Buffer.from("DICM"), element([0x00020000, "UL", longs(meta.length)]), meta];
  return new Uint8Array(Buffer.concat([...start, elements(dataSet, syntax === SYNTAX.implicit)]));
}
