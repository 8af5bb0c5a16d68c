// What every call promises, whatever it computes: arguments, errors, cancelling, faults and memory.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { decode, encode, fuse, openImages, PulselabError, segment, setConcurrency } from "pulselab";
import { discs, noise, png } from "../support/images.js";

const pair = (seed, side = 48) => [noise(side, side, { seed }), noise(side, side, { seed: seed + 100 })];
/** Far more work than any of these tests waits for. */
const startLongFusion = (controls) => fuse(pair(1, 2000), { preset: "paper", ...controls });

/** Runs a module in a new Node, and gives the JSON that it prints. The limit only ends a hang. */
async function inNewProcess(body) {
  const images = new URL("../support/images.js", import.meta.url);
  const source = `import * as pulselab from "pulselab"; import { discs } from "${images}"; ${body}`;
  const args = ["--expose-gc", "--input-type=module", "--eval", source];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { timeout: 300_000 })).stdout);
}

describe("arguments", () => {
  test("canvas pixels, a raster, bytes and a Blob are one image", async () => {
    const raster = discs(64, 64, { channels: 4 });
    raster.data.forEach((_, index) => index % 4 === 3 && (raster.data[index] = 255));
    const canvas = { width: 64, height: 64, data: new Uint8ClampedArray(raster.data), colorSpace: "srgb" };
    const { mask } = await segment(raster);
    for (const source of [canvas, png(raster), new Blob([png(raster)])]) {
      assert.deepEqual((await segment(source)).mask.data, mask.data);
    }
  });

  test("are neither changed nor detached", async () => {
    const metadata = { icc: new Uint8Array(200).fill(1), exif: new Uint8Array(20).fill(2) };
    const sources = [{ ...discs(40, 40), metadata }, png(discs(40, 40, { seed: 2 }))];
    const copy = structuredClone(sources);
    await fuse(sources);
    await fuse(sources, { preset: "paper" });
    await segment(sources[0]);
    await encode(sources[0], { format: "png" });
    await decode(sources[1]);
    assert.deepEqual(sources, copy);
  });

  test("may be views into a larger buffer", async () => {
    const image = noise(5, 3, { Samples: Uint16Array });
    const data = Uint16Array.from([9, ...image.data, 9]).subarray(1, -1);
    const file = await encode({ ...image, data }, { format: "tiff" });
    assert.deepEqual((await decode(Uint8Array.from([9, ...file]).subarray(1)))[0].data, image.data);
  });
});

describe("a failure has a stable code, and names its cause", () => {
  const image = noise(8, 8);
  const failures = [
    ["bad-input", /not a Blob/, () => segment("cells.png")],
    ["bad-input", /63 samples/, () => segment({ ...image, data: image.data.subarray(1) })],
    ["bad-input", /array/, () => fuse(image)],
    ["bad-input", /two|2/, () => fuse([image])],
    ["bad-option", /presett/, () => segment(image, { presett: "auto" })],
    ["bad-option", /format/, () => encode(image, { format: "gif" })],
    ["bad-option", /quality is 101/, () => encode(image, { format: "jpeg", quality: 101 })],
    ["size-mismatch", /8 x 8/, () => fuse([image, noise(30, 9)], { preset: "paper" })],
    ["not-an-image", /notes\.txt/, () => fuse([image, new File(["notes"], "notes.txt")])],
    ["too-large", /too large/, () => segment(new TextEncoder().encode("P5 99999 99999 255\n"))],
  ];
  for (const [code, message, call] of failures) {
    test(`${code}: ${message.source}`, async () => {
      await assert.rejects(call, PulselabError);
      await assert.rejects(call, { code, message });
    });
  }
});

describe("cancelling", () => {
  test("a signal that has fired starts nothing", async () => {
    await assert.rejects(startLongFusion({ signal: AbortSignal.abort() }), { code: "cancelled", name: "AbortError" });
  });

  test("takes effect before the next turn of the event loop, and ends no other call", async () => {
    const expected = await fuse(pair(2), { preset: "paper" });
    const controller = new AbortController();
    let outcome;
    await new Promise((onProgress) => {
      startLongFusion({ signal: controller.signal, onProgress }).catch((error) => (outcome = error));
    });
    const other = fuse(pair(2), { preset: "paper" });
    controller.abort();
    await new Promise(setImmediate);
    assert.equal(outcome?.code, "cancelled");
    assert.deepEqual((await other).image, expected.image);
  });
});

test("results depend neither on other calls nor on the number of workers", async () => {
  const calls = [1, 2, 3].flatMap((seed) => [
    async () => (await fuse(pair(seed), { preset: "paper" })).image,
    async () => (await fuse(pair(seed))).image,
    async () => (await segment(discs(64, 64, { seed }), { seed })).mask,
  ]);
  setConcurrency(1);
  const alone = [];
  for (const call of calls) alone.push(await call());
  setConcurrency(3);
  assert.deepEqual(await Promise.all(calls.map((call) => call())), alone);
});

describe("a worker that traps is replaced", () => {
  /** Turns the next such call into one on which Rust panics. */
  function trapNext(t, operation) {
    const post = Worker.prototype.postMessage;
    const mocked = t.mock.method(Worker.prototype, "postMessage", function (message, transfer) {
      if (message.operation !== operation) return post.call(this, message, transfer);
      mocked.mock.restore();
      post.call(this, { type: "call", operation: "runTask", args: ["A deliberate fault", null] });
    });
  }

  for (const [role, operation] of Object.entries({ lead: "fuse", helper: "runTask" })) {
    test(`as a ${role}`, async (t) => {
      const expected = await fuse(pair(4), { preset: "paper" });
      trapNext(t, operation);
      await assert.rejects(fuse(pair(4), { preset: "paper" }), { code: "crashed", message: /Try again/ });
      assert.deepEqual((await fuse(pair(4), { preset: "paper" })).image, expected.image);
    });
  }

  test("in a session, which keeps its images", async (t) => {
    const images = openImages([noise(4, 4)]);
    t.after(() => images.close());
    const pixel = await images.pixel(0, 1, 1);
    trapNext(t, "framePixel");
    await assert.rejects(images.pixel(0, 1, 1), { code: "crashed" });
    assert.deepEqual(await images.pixel(0, 1, 1), pixel);
  });
});

test("a hundred runs leave memory flat", async () => {
  // Keeping one copy of each run's image would add 75 MiB.
  const [early, late] = await inNewProcess(`
    pulselab.setConcurrency(2);
    const image = discs(256, 256, { channels: 3, Samples: Float32Array });
    const sizes = [];
    for (let run = 1; run <= 120; run++) {
      const fused = await pulselab.fuse([structuredClone(image), structuredClone(image)]);
      await pulselab.segment(await pulselab.encode(fused.image, { format: "tiff" }));
      gc();
      sizes.push(process.memoryUsage.rss() / 2 ** 20);
    }
    console.log(JSON.stringify([Math.max(...sizes.slice(0, 20)), Math.min(...sizes.slice(-20))]));
  `);
  assert.ok(late < early + 40, `memory grew from ${early} to ${late} MiB`);
});

test("a large job's memory is freed soon after it", async () => {
  const [peak, after] = await inNewProcess(`
    const mib = () => (gc(), process.memoryUsage.rss() / 2 ** 20);
    await pulselab.segment(discs(5000, 4000), { preset: "otsu" });
    const peak = mib();
    for (let tries = 0; tries < 80 && mib() > peak - 256; tries++) await new Promise((done) => setTimeout(done, 100));
    console.log(JSON.stringify([peak, mib()]));
  `);
  assert.ok(after <= peak - 256, `memory went from ${peak} to ${after} MiB`);
});

test("Node exits by itself, even with a session left open", async () => {
  const count = await inNewProcess(`
    await pulselab.fuse([discs(64, 64), discs(64, 64)], { preset: "paper" });
    const { count } = await pulselab.openSegmentation(discs(64, 64)).run();
    // This fires only if something else keeps Node alive.
    setTimeout(() => process.exit(1), 5000).unref();
    console.log(count);
  `);
  assert.equal(count, 4);
});
