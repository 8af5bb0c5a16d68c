// Files through the package. The formats that the crate reads by itself are covered in tests/files.
import assert from "node:assert/strict";
import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, mock, test } from "node:test";
import { PNG } from "pngjs";
import { decode, encode, inspect, openImages } from "pulselab";
import {
  avif,
  deepTurnedHeic,
  dicom,
  heic,
  losslessJpeg,
  PATIENT,
  quadrants,
  rle,
  SYNTAX,
} from "../support/formats.js";
import { draw, noise, png, random } from "../support/images.js";

const twelveBit = (offset = 0) => draw(23, 17, (x, y) => offset + x * 100 + (y >> 1), { Samples: Uint16Array });
const pixelsOf = ({ width, height, channels, data }) => ({ width, height, channels, data });
const decodeOne = async (file) => (await decode(file))[0];

function assertClose(image, expected, scale = 1) {
  assert.deepEqual([image.width, image.height, image.channels], [expected.width, expected.height, expected.channels]);
  const error = expected.data.reduce((sum, value, index) => sum + Math.abs(value - image.data[index] / scale), 0);
  assert.ok(error / expected.data.length < 4, `off by ${error / expected.data.length} on average`);
}

describe("decode and encode", () => {
  test("agree with another PNG library", async () => {
    const image = noise(31, 19, { channels: 4 });
    assert.deepEqual(pixelsOf(await decodeOne(new Blob([png(image)]))), image);
    const written = PNG.sync.read(Buffer.from(await encode(image, { format: "png" })));
    assert.deepEqual(new Uint8Array(written.data), image.data);
  });

  test("read a PNM through the module that is loaded for it", async () => {
    const image = noise(300, 250, { channels: 3 });
    assert.deepEqual(pixelsOf(await decodeOne(Buffer.concat([Buffer.from("P6 300 250 255\n"), image.data]))), image);
  });

  test("keep every sample type, and every page, in a TIFF", async () => {
    const types = [Uint8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array];
    const pages = types.map((Samples) => draw(7, 5, (x, y) => x * 1000.5 - y * 3000, { Samples }));
    assert.deepEqual((await decode(await encode(pages, { format: "tiff" }))).map(pixelsOf), pages);
  });

  test("inspect spares later calls the header of a Blob, but not of bytes, which may change", async () => {
    const bytes = await encode(noise(9, 8), { format: "tiff" });
    const blob = new Blob([bytes]);
    await inspect([blob, bytes]);
    const slice = mock.method(blob, "slice");
    assert.equal((await inspect([blob]))[0].layout.width, 9);
    assert.equal(slice.mock.callCount(), 0);
    bytes.set(await encode(noise(8, 9), { format: "tiff" }));
    assert.equal((await inspect([bytes]))[0].layout.width, 8);
  });

  test("inspect reads back the recipe and the scale from the header", async () => {
    const metadata = { recipe: '{"seed":7}', pixelSize: { x: 0.325, y: 0.5, z: 2, unit: "µm" } };
    for (const format of ["png", "tiff", "jpeg"]) {
      const [, info] = await inspect([noise(2, 2), await encode({ ...noise(9, 8), metadata }, { format })]);
      assert.deepEqual([info.source, info.recipe, info.pixelSize], [1, metadata.recipe, metadata.pixelSize]);
    }
  });

  test("a 12-bit image is visible on screen", async (t) => {
    const images = openImages([twelveBit()]);
    t.after(() => images.close());
    const { data } = await images.view(0, { x: 0, y: 0, width: 23, height: 17, step: 1 });
    assert.deepEqual([data[0], data.at(-2)], [0, 255]);
    assert.deepEqual(await images.pixel(0, 2, 4), Float32Array.of(202));
  });
});

describe("DICOM", () => {
  const image = twelveBit();
  const forms = {
    explicit: dicom(image, { bits: 12 }),
    implicit: dicom(image, { syntax: SYNTAX.implicit, z: [3] }),
    "no preamble": dicom(image, { syntax: SYNTAX.implicit }).subarray(170),
    RLE: dicom(image, { syntax: SYNTAX.rle, fragments: [rle(image)] }),
    "lossless JPEG": dicom(image, { syntax: SYNTAX.losslessJpeg, bits: 15, fragments: [losslessJpeg(image)] }),
    MONOCHROME1: dicom(
      { ...image, data: image.data.map((value) => 4095 - value) },
      { bits: 12, photometric: "MONOCHROME1" },
    ),
    "an overlay in the high bits": dicom({ ...image, data: image.data.map((value) => value | 0x8000) }, { bits: 12 }),
    "an icon": dicom(image, {
      extra: [
        [
          0x00880200,
          "SQ",
          [
            [
              [0x00280010, "US", 1],
              [0x7fe00010, "OW", Uint16Array.of(9)],
            ],
          ],
        ],
      ],
    }),
    "a long header": dicom(image, { extra: [[0x00291010, "OB", new Uint8Array(300_000)]] }),
  };
  for (const [name, file] of Object.entries(forms)) {
    test(`reads ${name}`, async () => assert.deepEqual(pixelsOf(await decodeOne(file)), image));
  }

  test("reads colour frames of baseline JPEG, each in several fragments", async () => {
    const jpeg = await encode(quadrants, { format: "jpeg" });
    const halves = [jpeg.subarray(0, 400), jpeg.subarray(400)];
    const options = { syntax: SYNTAX.jpeg, photometric: "YBR_FULL_422", fragments: [...halves, ...halves] };
    const frames = await decode(dicom([quadrants, quadrants], options));
    assert.equal(frames.length, 2);
    for (const frame of frames) assertClose(frame, quadrants);
  });

  test("reads a frame of several bands", async () => {
    const large = draw(701, 1601, (x, y) => (x + 7 * y) % 4096, { Samples: Uint16Array });
    assert.deepEqual(pixelsOf(await decodeOne(dicom(large, { bits: 12 }))), large);
  });

  test("applies the rescale, in a type that holds it", async () => {
    const hounsfield = await decodeOne(dicom(image, { bits: 12, intercept: -1024 }));
    assert.deepEqual(
      hounsfield.data,
      Int16Array.from(image.data, (value) => value - 1024),
    );
    const activity = await decodeOne(dicom(image, { slope: 0.25 }));
    assert.deepEqual(
      activity.data,
      Float32Array.from(image.data, (value) => value / 4),
    );
  });

  test("a file that was inspected alone reads as before, and still joins its series", async () => {
    const slices = () => [2.5, -2.5].map((z) => new File([dicom(twelveBit(1), { z, spacing: [0.5, 0.25] })], `${z}`));
    const inspected = slices();
    for (const file of inspected) await inspect([file]);
    assert.deepEqual(await inspect(inspected), await inspect(slices()));
    assert.deepEqual(await decode(inspected[0]), await decode(slices()[0]));
  });

  test("orders a series by position, and measures its spacing", async () => {
    const slice = (z, instance) =>
      new File([dicom(twelveBit(instance), { z, instance, spacing: [0.5, 0.25] })], `${z}`);
    const frames = await inspect([slice(2.5, 1), new File([png(noise(2, 2))], "other"), slice(-2.5, 2), slice(0, 3)]);
    assert.deepEqual(
      frames.map(({ name }) => name),
      ["-2.5", "other", "0", "2.5"],
    );
    assert.deepEqual(frames[0].pixelSize, { x: 0.25, y: 0.5, z: 2.5, unit: "mm" });
    assert.deepEqual(
      frames.map(({ series }) => series),
      ["1.2.3", undefined, "1.2.3", "1.2.3"],
    );
  });

  test("orders the frames of one file by position", async () => {
    const frames = await decode(dicom([0, 1, 2].map(twelveBit), { z: [8, 0, 4], spacing: [1, 1] }));
    assert.deepEqual(
      frames.map(({ data }) => data[0]),
      [1, 2, 0],
    );
    assert.equal(frames[0].metadata.pixelSize.z, 4);
  });

  test("copies no patient detail into an export", async () => {
    const file = dicom(image, { spacing: [1, 1], series: "9.8.7.6.5" });
    assert.ok(Buffer.from(file).includes(PATIENT));
    for (const format of ["png", "tiff", "jpeg"]) {
      const exported = Buffer.from(await encode(file, { format }));
      assert.ok(!exported.includes(PATIENT) && !exported.includes("9.8.7.6.5"));
    }
  });

  test("names a compression that it does not read", async () => {
    const file = dicom(image, { syntax: SYNTAX.jpeg2000, fragments: [[1, 2]] });
    await assert.rejects(decode(file), { code: "unsupported", message: /JPEG 2000/ });
  });

  test("refuses too large an image from its header", async () => {
    await assert.rejects(decode(dicom({ ...image, width: 60000, height: 60000 })), { code: "too-large" });
  });
});

describe("HEIC and AVIF", () => {
  test("reads HEIC", async () => assertClose(await decodeOne(heic()), quadrants));

  test("turns a HEIC once, and keeps its depth, profile and EXIF", async () => {
    const image = await decodeOne(deepTurnedHeic());
    assertClose(image, quadrants, 257);
    assert.equal(Buffer.from(image.metadata.icc.subarray(36, 40)).toString(), "acsp");
    assert.ok(Buffer.from(image.metadata.exif).includes("pulselab"));
  });

  test("says that AVIF needs a browser", async () => {
    await assert.rejects(decode(avif()), { code: "unsupported", message: /browser/ });
  });

  test("refuses too large an image from its header", async () => {
    for (const file of [heic(), avif()].map((bytes) => Buffer.from(bytes))) {
      file.fill(1, file.indexOf("ispe") + 9, file.indexOf("ispe") + 16);
      await assert.rejects(decode(file), { code: "too-large" });
    }
  });
});

describe("bad files", () => {
  test("are refused with their name, as text", async () => {
    const name = "<img src=x>.png";
    await assert.rejects(decode(new File([], name)), { code: "not-an-image", message: /^<img src=x>\.png: .*empty/ });
    const files = [png(noise(4, 4)), new File([png(noise(40, 40)).subarray(0, 900)], "../a.png")];
    await assert.rejects(inspect(files), { code: "damaged", message: /^\.\.\/a\.png: .*cut short/ });
  });

  test("a file that is gone is unreadable", async () => {
    const folder = mkdtempSync(join(tmpdir(), "pulselab-"));
    writeFileSync(join(folder, "a.png"), png(noise(8, 8)));
    const blob = await openAsBlob(join(folder, "a.png"));
    rmSync(folder, { recursive: true });
    await assert.rejects(decode(blob), { code: "unreadable" });
  });

  const image = twelveBit();
  const sound = {
    DICOM: dicom([image, image], { z: [0, 1] }),
    "implicit DICOM": dicom([image, image], { syntax: SYNTAX.implicit, z: [0, 1] }),
    "RLE DICOM": dicom(image, { syntax: SYNTAX.rle, fragments: [rle(image)] }),
    "JPEG DICOM": dicom(image, { syntax: SYNTAX.losslessJpeg, fragments: [losslessJpeg(image)] }),
    HEIC: heic(),
    AVIF: avif(),
  };
  for (const [name, file] of Object.entries(sound)) {
    test(`${name} that is cut or corrupt never crashes a worker`, async () => {
      const next = random(file.length);
      const below = (limit) => Math.floor(next() * limit);
      for (let round = 0; round < Number(process.env.CORRUPTION_ROUNDS ?? 60); round++) {
        await assert.rejects(decode(file.subarray(0, below(file.length))), { code: /^(damaged|not-an-image)$/ });
        const corrupt = file.slice();
        for (let hit = 0; hit <= round % 4; hit++) corrupt[below(Math.min(file.length, 700))] = below(256);
        await decode(corrupt).catch(({ code }) => assert.match(code, /^(damaged|not-an-image|unsupported|too-large)$/));
      }
    });
  }
});
