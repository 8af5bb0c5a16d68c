import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "pulselab";
import { draw, inDisc, png } from "../support/images.js";
import { drop, ready } from "./support/browser.js";
import { choose, colourAt, drag, expand, flip, headline, onScreen, press, slide, useBrowser } from "./support/page.js";
import { discFile } from "./support/scenes.js";

const visit = useBrowser();
const scaleOf = async (page) => (await onScreen(page, [1, 0])).x - (await onScreen(page, [0, 0])).x;
const isNear = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 3;

test("the wheel zooms to single pixels, which a worker draws only for what is on screen", async (t) => {
  const page = await visit(t, {
    prepare: (page) =>
      page.addInitScript(() => {
        window.largest = 0;
        window.OffscreenCanvas = class extends OffscreenCanvas {
          constructor(width, height) {
            super(width, height);
            window.largest = Math.max(window.largest, width * height);
          }
        };
      }),
    hash: '#format=1&segment={"preset":"otsu"}',
  });
  const value = (x, y) => (x > 1500 ? 200 : 20) + 30 * ((x + y) % 2);
  await drop(page, { "large.png": png(draw(3000, 2000, value)) });
  await choose(page, "Show", "Original");
  const target = await onScreen(page, [2000, 700]);
  await page.mouse.move(target.x, target.y);
  await page.mouse.wheel(0, -1700);
  await page.waitForFunction(() => parseInt(document.querySelector("[title='Actual size']").textContent) > 400);
  await ready(page);
  assert.ok(Math.abs((await onScreen(page, [2000, 700])).x - target.x) < 40, "it zooms about the pointer");
  for (const x of [2000, 2001]) assert.equal((await colourAt(page, [x, 700]))[0], value(x, 700));
  const largest = await page.evaluate(() => window.largest);
  assert.ok(largest > 0 && largest < 2e6);

  const before = await onScreen(page, [2010, 710]);
  await drag(page, [2010, 710], [2030, 700]);
  assert.ok(isNear(await onScreen(page, [1990, 720]), before));
});

test("the read-out gives a pixel in the file's own units, and 12-bit data is visible", async (t) => {
  const page = await visit(t);
  await drop(page, {
    "deep.tif": await encode(
      draw(64, 64, (x, y) => (inDisc(x, y) ? 4000 : 100) + x, { Samples: Uint16Array }),
      { format: "tiff" },
    ),
  });
  const { x, y } = await onScreen(page, [17.5, 15.5]);
  await page.mouse.move(x, y);
  await page.getByText("17, 15 · 4017").waitFor();

  await expand(page, "Overlay");
  const tinted = await colourAt(page, [16, 16]);
  const outlined = await colourAt(page, [9, 16]);
  await slide(page, "Opacity", 0);
  await flip(page, "Outline");
  const [plain, edge] = [await colourAt(page, [16, 16]), await colourAt(page, [9, 16])];
  assert.ok(plain.every((value) => value > 230));
  assert.notDeepEqual(tinted, plain);
  assert.notDeepEqual(outlined, edge);
});

test("the keyboard zooms, pans and draws", async (t) => {
  const page = await visit(t);
  await drop(page, { "discs.png": discFile(3, 3) });
  const surface = page.getByRole("application");
  const fitted = await scaleOf(page);
  await surface.press("+");
  assert.ok((await scaleOf(page)) > fitted);
  await surface.press("1");
  assert.equal(await scaleOf(page), 1);
  await surface.press("0");
  const before = await onScreen(page, [0, 0]);
  await surface.press("ArrowRight");
  assert.ok((await onScreen(page, [0, 0])).x < before.x);

  await surface.press("0");
  await choose(page, "Find", "One marked object");
  for (const key of ["Enter", "Shift+ArrowDown", "Shift+ArrowDown", "Enter"]) await surface.press(key);
  await ready(page);
  assert.equal(await headline(page), "1 object");
});

test("one finger draws, and two pinch without drawing", async (t) => {
  const page = await visit(t, { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  await drop(page, { "discs.png": discFile(3, 3) });
  await press(page, "Object");
  const devtools = await page.context().newCDPSession(page);
  async function touch(...moments) {
    for (const [index, touchPoints] of moments.entries()) {
      await devtools.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints });
    }
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await ready(page);
  }
  const { x, y } = await onScreen(page, [48, 48]);
  await touch([{ x, y }], [{ x: x + 16, y }]);
  await page.locator(".stroke").waitFor({ state: "attached" });

  const before = await scaleOf(page);
  const fingers = (apart) => [-apart, apart].map((offset, id) => ({ x: x + offset, y, id }));
  await touch(fingers(40), fingers(60), fingers(80));
  assert.ok(Math.abs((await scaleOf(page)) / before - 2) < 0.1);
  assert.equal(await page.locator(".stroke").count(), 1);
});
