import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, fuse } from "pulselab";
import { download, drop, onDisk } from "./support/browser.js";
import {
  choose,
  clickAt,
  colourAt,
  drag,
  expand,
  field,
  flip,
  headline,
  pick,
  press,
  readPng,
  slide,
  type,
  useBrowser,
} from "./support/page.js";
import { errorOf, focusStack, named, sensorPair, WARM } from "./support/scenes.js";

const visit = useBrowser();
const { truth, frames, files } = focusStack(3);
const resultOf = async (page) => readPng((await download(page, "Download")).bytes);

async function open(t, images = named(files, (number) => `frame${number}.png`)) {
  const page = await visit(t, { hash: "#view=fuse" });
  await drop(page, images);
  return page;
}

test("the paper's method gives the API's pixels, and can be looked inside", async (t) => {
  const pair = focusStack(2).files;
  const page = await open(
    t,
    named(pair, (number) => `${number}.png`),
  );
  await choose(page, "Method", "Paper’s method");
  await expand(page, "Advanced");
  await type(page, /^Levels/, "1, 2");
  await choose(page, "Constants", "As printed");
  const { image } = await fuse(pair, { preset: "paper", paper: { levels: [1, 2], network: "printed" } });
  assert.equal(
    errorOf(await resultOf(page), (x, y) => image.data[y * image.width + x]),
    0,
  );

  const pictures = new Set();
  for (const layer of ["Subband", "Spatial frequency", "Firing counts", "Result less the frame", "Decision map"]) {
    await choose(page, "Show", layer);
    pictures.add(await page.locator(".surface canvas").evaluate((canvas) => canvas.toDataURL()));
  }
  assert.equal(pictures.size, 5);
  assert.equal(await field(page, "Subband").locator("option").count(), 7);
});

test("the divider shows any frame beside the result", async (t) => {
  const page = await open(t);
  const fused = await resultOf(page);
  const divider = page.getByRole("slider", { name: /^Divider/ });
  const row = async () => Promise.all([10, 14, 18, 22].map(async (x) => (await colourAt(page, [x, 30]))[0]));
  await press(page, "frame3.png");
  assert.deepEqual(
    await row(),
    [10, 14, 18, 22].map((x) => readPng(files[2]).at(x, 30)),
  );
  await divider.press("Home");
  assert.deepEqual(
    await row(),
    [10, 14, 18, 22].map((x) => fused.at(x, 30)),
  );

  await choose(page, "Show", "Source of each area");
  assert.equal(await page.locator(".frames .swatch").count(), 3);
});

test("frames are left out, reordered and added", async (t) => {
  const page = await open(t);
  const whole = errorOf(await resultOf(page), truth);
  await flip(page, "Use frame2.png");
  assert.ok(errorOf(await resultOf(page), truth) > 2 * whole);
  await pick(page, "Add frames", onDisk({ "again.png": files[1] }));
  assert.ok(errorOf(await resultOf(page), truth) < 2 * whole);
  await press(page, "again.png");
  await press(page, "Move again.png up");
  assert.deepEqual(await page.locator(".frames .name").allTextContents(), [
    "frame1.png",
    "frame2.png",
    "again.png",
    "frame3.png",
  ]);
});

test("a frame of another scene is left out, and named", async (t) => {
  const images = [files[0], files[1], files[2], focusStack(2, 9).files[0]];
  const page = await open(
    t,
    named(images, (number) => `frame${number}.png`),
  );
  assert.match(await page.locator(".basics").textContent(), /3 of 4 frames/);
  assert.match(await page.locator(".frames li").last().textContent(), /frame4\.png.*Left out/);
});

test("the brush paints a chosen frame in, and undo takes it out", async (t) => {
  const page = await open(t);
  const before = await resultOf(page);
  await press(page, "Retouch");
  await press(page, "frame3.png");
  await slide(page, "Brush", 80);
  await drag(page, [15, 48], [30, 48]);
  const [after, frame] = [await resultOf(page), readPng(files[2])];
  for (const x of [18, 21, 24]) assert.ok(Math.abs(after.at(x, 48) - frame.at(x, 48)) <= 1);
  assert.notDeepEqual(after.data, before.data);
  await press(page, "Undo");
  assert.deepEqual((await resultOf(page)).data, before.data);
});

test("a 16-bit multi-page TIFF is a stack, and stays 16-bit", async (t) => {
  const pages = frames.map((frame) => ({ ...frame, data: Uint16Array.from(frame.data, (value) => 16 * value) }));
  const page = await visit(t);
  await drop(page, { "stack.tif": await encode(pages, { format: "tiff" }) });
  assert.equal(await headline(page), "Focus stack");
  await choose(page, "What to download", "Result, TIFF");
  const [image] = await decode((await download(page, "Download")).bytes);
  assert.ok(image.data instanceof Uint16Array && image.data.some((value) => value > 255));
  await choose(page, "What to download", "Result, JPEG");
  assert.equal((await download(page, "Download")).bytes.readUInt16BE(), 0xffd8);
});

test("the balance and the false colour change a sensor pair", async (t) => {
  const { visible, thermal } = sensorPair();
  const page = await open(t, { "a-rgb.png": visible, "b-ir.png": thermal });
  const even = await resultOf(page);
  await slide(page, "Balance", -0.9);
  assert.ok((await resultOf(page)).at(...WARM) < even.at(...WARM) - 30);
  await press(page, "Reset settings");
  await choose(page, "False colour", "b-ir.png");
  assert.notDeepEqual((await resultOf(page)).data, even.data);
});

test("a thermal image of another shape is lined up by points, or by dragging", async (t) => {
  const { visible, thermal } = sensorPair({ view: [48, 0, 96, 96] });
  const page = await open(t, { "rgb.png": visible, "ir.png": thermal });
  assert.match(await page.getByRole("alert").textContent(), /(?=.*48 [x×] 48)(?=.*144 [x×] 96)/);
  const isWarmAt = async (point) => (await resultOf(page)).at(...point) > readPng(visible).at(...point) + 80;

  await press(page, "Line them up");
  await flip(page, "Matching points");
  for (const [x, y] of [
    [6, 8],
    [40, 40],
  ]) {
    await clickAt(page, [x, y], 0);
    await clickAt(page, [48 + 2 * x, 2 * y], 1);
  }
  await press(page, "Fuse like this");
  assert.ok(await isWarmAt(WARM));

  await press(page, "Line up by hand");
  await flip(page, "Drag and scale");
  await drag(page, [72, 48], [72, 28]);
  await press(page, "Fuse like this");
  assert.ok(await isWarmAt([WARM[0] - 24, WARM[1] - 20]));
});

test("a second image joins the first", async (t) => {
  const page = await open(t, { "near.png": files[0] });
  assert.match(await page.locator("main").textContent(), /Drop another image/);
  await drop(page, { "far.png": files[1] });
  assert.deepEqual(await page.locator(".frames .name").allTextContents(), ["near.png", "far.png"]);
});
