// How files get in, and what happens when they or the work go wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { avif, heic, quadrants } from "../support/formats.js";
import { download, drop, onDisk, ready, startDrop } from "./support/browser.js";
import {
  button,
  choose,
  colourAt,
  currentTab,
  drag,
  headline,
  pick,
  press,
  stall,
  stallable,
  useBrowser,
} from "./support/page.js";
import { discFile } from "./support/scenes.js";

const visit = useBrowser();
const RUN = "segmentationSummary";

test("images are picked, pasted, or picked as a folder", async (t) => {
  const page = await visit(t);
  await pick(page, "Choose images", onDisk({ "no-extension": discFile(2, 1) }));
  assert.equal(await headline(page), "2 objects");

  await page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...discFile(3, 1)],
  );
  await ready(page);
  assert.equal(await headline(page), "3 objects");

  await press(page, "pulselab");
  await pick(
    page,
    "Choose a folder",
    onDisk({ "wells/a.png": discFile(2, 2), "wells/b.png": discFile(5, 1), "wells/c.png": discFile(1, 3) }),
  );
  assert.equal(await currentTab(page), "Batch");
  await press(page, "wells/b.png");
  assert.equal(await headline(page), "5 objects");
});

test("every sample gives a result", async (t) => {
  const page = await visit(t);
  const samples = {
    "Count cells": /^120 objects/,
    "Measure objects": /\d objects/,
    "Find a page’s ink": /\d{3} objects/,
    "Stack focus": /Focus stack/,
    "Fuse two sensors": /Two sensors/,
  };
  for (const [title, expected] of Object.entries(samples)) {
    await press(page, new RegExp(title));
    assert.match(await headline(page), expected);
    await press(page, "pulselab");
  }
});

test("HEIC and AVIF are shown, and the HEIC decoder is fetched only for HEIC", async (t) => {
  const fetched = [];
  const page = await visit(t, {
    prepare: (page) => page.context().on("request", (request) => fetched.push(request.url())),
  });
  for (const [file, decoders] of [
    [avif(), false],
    [heic(), true],
  ]) {
    await drop(page, { photo: file });
    await choose(page, "Show", "Original");
    const shown = await colourAt(page, [3, 3]);
    const expected = quadrants.data.subarray(0, 3);
    assert.ok(
      shown.every((value, channel) => Math.abs(value - expected[channel]) < 12),
      `${shown} is not ${expected}`,
    );
    assert.equal(
      fetched.some((url) => /heif|dicom/.test(url)),
      decoders,
    );
  }
});

test("a bad file is named with its cause, as text, and the work stays", async (t) => {
  const page = await visit(t);
  await drop(page, { "good.png": discFile(3, 2) });
  await drop(page, { "=1+1.png": "plain text", "empty.tif": "" });
  assert.match(await page.getByRole("alert").textContent(), /=1\+1\.png.*not an image.*empty\.tif.*empty/s);
  assert.equal(await headline(page), "6 objects");

  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles([
      { name: "<img src=x>.png", mimeType: "image/png", buffer: Buffer.from(discFile(2, 2)) },
      { name: "<b>bad</b>.png", mimeType: "image/png", buffer: Buffer.from("text") },
    ]);
  await page.getByText("<b>bad</b>.png").waitFor();
  await ready(page);
  assert.equal(await headline(page), "4 objects");
  assert.equal(await page.locator("img[src=x], b").count(), 0);
  assert.equal((await download(page, "Download")).name, "_img src=x_-mask.png");
});

test("cancel stops a run, which can then be run again", async (t) => {
  const page = await visit(t, { prepare: stallable });
  await stall(page, RUN, () => startDrop(page, onDisk({ "a.png": discFile(3, 2) })));
  await page.getByRole("progressbar").waitFor();
  await press(page, "Cancel");
  assert.ok(await button(page, "Download").isDisabled());
  assert.ok((await colourAt(page, [16, 16]))[0] > 180, "the image is still shown");
  await press(page, "Run again");
  assert.equal(await headline(page), "6 objects");
});

test("a new drop replaces a run, and never shows the last result", async (t) => {
  const page = await visit(t, { prepare: stallable });
  await drop(page, { "a.png": discFile(3, 2) });
  await stall(page, RUN, () => startDrop(page, onDisk({ "b.png": discFile(4, 2) })));
  assert.equal(await headline(page), "Looking…");
  assert.ok(await button(page, "Download").isDisabled());
  await drop(page, { "c.png": discFile(5, 2) });
  assert.equal(await headline(page), "10 objects");
});

test("after a worker dies, the image, the strokes and the settings remain", async (t) => {
  const page = await visit(t, { prepare: stallable });
  await drop(page, { "a.png": discFile(3, 2) });
  await press(page, "Region");
  await drag(page, [1, 1], [64, 63]);
  await press(page, "Object");
  await drag(page, [14, 16], [18, 16]);
  await stall(page, RUN, () => page.getByLabel("Find").selectOption({ label: "Otsu" }));
  await page.evaluate(() => window.stalledWorker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
  assert.match(await page.getByRole("alert").textContent(), /out of memory.*Try again/);
  await press(page, "Run again");
  assert.equal(await headline(page), "4 objects");
  assert.equal(await page.locator(".stroke").count(), 1);
});

test("many drops leave no more workers than a few", async (t) => {
  const page = await visit(t, {
    prepare: (page) =>
      page.addInitScript(() => {
        window.alive = new Set();
        window.Worker = class extends Worker {
          constructor(...parts) {
            super(...parts);
            window.alive.add(this);
          }
          terminate() {
            super.terminate();
            window.alive.delete(this);
          }
        };
        Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
      }),
  });
  for (let count = 2; count < 14; count++) await drop(page, { "a.png": discFile(count, 1) });
  assert.equal(await headline(page), "13 objects");
  // The image's, the mask's, and the pool's two leads and two helpers.
  assert.ok((await page.evaluate(() => window.alive.size)) <= 6);
});
