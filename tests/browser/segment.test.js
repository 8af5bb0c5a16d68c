import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "pulselab";
import { dicom, PATIENT } from "../support/formats.js";
import { discs, draw, inDisc, png } from "../support/images.js";
import { download, drop, ready } from "./support/browser.js";
import {
  button,
  choose,
  clickAt,
  colourAt,
  currentTab,
  drag,
  expand,
  field,
  flip,
  headline,
  press,
  readCsv,
  readPng,
  rowsOf,
  slide,
  type,
  useBrowser,
} from "./support/page.js";
import { discFile, errorOf } from "./support/scenes.js";

const visit = useBrowser();

async function open(t, file = discFile(4, 3)) {
  const page = await visit(t);
  await drop(page, { "discs.png": file });
  return page;
}

const maskOf = async (page) => readPng((await download(page, "Download")).bytes);
const areaOf = ({ data }) => data.filter((value, index) => index % 4 === 0 && value).length;

test("one image is segmented, shown and downloaded", async (t) => {
  const page = await open(t);
  assert.equal(await currentTab(page), "Segment");
  assert.equal(await headline(page), "12 objects");
  assert.ok(errorOf(await maskOf(page), (x, y) => 255 * inDisc(x, y)) < 8);
  await choose(page, "Show", "Mask");
  assert.deepEqual(
    [await colourAt(page, [16, 16]), await colourAt(page, [2, 2])],
    [
      [255, 255, 255],
      [0, 0, 0],
    ],
  );

  await choose(page, "What to download", "Labels, TIFF");
  const [labels] = await decode((await download(page, "Download")).bytes);
  assert.ok(labels.data instanceof Uint16Array);
  assert.equal(new Set(labels.data).size, 13);
});

test("a constant image has no objects, and no NaN", async (t) => {
  const page = await open(t, png(draw(40, 30, () => 90)));
  assert.equal(await headline(page), "0 objects");
  await expand(page, "Quality and time");
  await press(page, "Measurements");
  assert.doesNotMatch(await page.locator("main").innerText(), /NaN|…/);
});

test("the polarity and the level change the mask, and the firing plays", async (t) => {
  const softDiscs = (x, y) => 30 + 200 / (1 + Math.exp(Math.hypot((x % 32) - 16, (y % 32) - 16) - 8));
  const page = await open(t, png(draw(96, 64, softDiscs)));
  const found = areaOf(await maskOf(page));
  await slide(page, "Outline level", Math.ceil((await field(page, "Outline level").inputValue()) / 2));
  assert.ok(areaOf(await maskOf(page)) < found);
  await press(page, "Auto");
  assert.equal(areaOf(await maskOf(page)), found);

  await choose(page, "Show", "Firing order");
  assert.notDeepEqual(await colourAt(page, [16, 16]), await colourAt(page, [16, 24]));
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await press(page, "Play the firing");
  assert.match(await page.locator(".coach").textContent(), /^Step 1 of/);
  await page.clock.runFor(1000);
  await page.getByText(/^Step (?!1 )/).waitFor();
  await press(page, "Stop the firing");
  await page.clock.resume();

  await flip(page, "Dark objects");
  assert.equal((await maskOf(page)).at(16, 16), 0);
});

test("strokes pick one object, and undo takes them back", async (t) => {
  const page = await open(t);
  await choose(page, "Find", "One marked object");
  await drag(page, [45, 48], [51, 48]);
  await press(page, "Background");
  await drag(page, [32, 32], [64, 32]);
  assert.equal(await headline(page), "1 object");
  const mask = await maskOf(page);
  assert.deepEqual([mask.at(48, 52), mask.at(16, 16)], [255, 0]);
  await press(page, "Undo");
  await page.keyboard.press("Control+z");
  await ready(page);
  assert.equal(await page.locator(".stroke").count(), 0);
  assert.equal(await headline(page), "0 objects");
});

test("a region, a click and a size each leave objects out", async (t) => {
  const page = await open(t);
  await press(page, "Region");
  await drag(page, [1, 1], [96, 64]);
  assert.equal(await headline(page), "6 objects");
  await press(page, "Remove");
  await clickAt(page, [48, 16]);
  assert.equal(await headline(page), "5 objects");
  assert.equal((await maskOf(page)).at(48, 16), 0);
  await expand(page, "Clean up");
  await type(page, /^Smallest area/, 1000);
  assert.equal(await headline(page), "0 objects");
});

test("the table sorts, and a row and its object highlight each other", async (t) => {
  // Too many for the table to hold at once. The last is the largest.
  const page = await open(
    t,
    png(draw(480, 320, (x, y) => (inDisc(x, y) || Math.hypot(x - 464, y - 304) < 12 ? 200 : 40))),
  );
  await press(page, "Measurements");
  assert.ok((await rowsOf(page, "Objects")).length < 150);
  assert.equal(await page.locator(".plot rect").count(), 20);

  await clickAt(page, [464, 304]);
  const chosen = page.locator("tr.chosen");
  const id = await chosen.locator("th").textContent();
  assert.deepEqual((await chosen.locator("td").allTextContents()).slice(-2), ["464", "304"]);

  await press(page, /^Area/);
  await press(page, /^Area/);
  const rows = await rowsOf(page, "Objects");
  assert.equal(rows[0][0], id);
  const centre = rows[1].slice(-2).map(Number);
  const before = await colourAt(page, centre);
  await press(page, `Object ${rows[1][0]}`);
  assert.notDeepEqual(await colourAt(page, centre), before);

  await choose(page, "What to download", "Table, CSV");
  assert.equal(readCsv((await download(page, "Download")).bytes).length, 150);
});

test("a DICOM series is one volume, in order of position", async (t) => {
  const page = await visit(t);
  const slice = (z, isEmpty) =>
    dicom(isEmpty ? draw(64, 64, () => 45, { Samples: Uint16Array }) : discs(64, 64, { Samples: Uint16Array }), {
      z,
      spacing: [0.5, 0.5],
    });
  await drop(page, {
    "ct/IM1": slice(2),
    "ct/IM2": slice(0, true),
    "ct/IM3": slice(4),
    "ct/IM0": dicom(discs(96, 32), { series: "1.2.4" }),
  });
  assert.equal(await headline(page), "8 objects");
  assert.match(await page.locator(".basics").textContent(), /mm³ in 3 slices/);
  assert.equal(await page.getByText("not a medical device").count(), 1);
  await slide(page, "Slice", 1);
  assert.match(await field(page, "Slice").getAttribute("aria-valuetext"), /1 of 3 · 0 objects/);

  const { bytes } = await download(page, "Download");
  assert.deepEqual(
    (await decode(bytes)).map(({ data }) => data.includes(255)),
    [false, true, true],
  );
  assert.ok(!bytes.includes(PATIENT));

  await choose(page, "Series", "ct/IM0, 1 slice");
  assert.equal(await headline(page), "3 objects");
});

test("the paper's method says what it does, and plots its affinity", async (t) => {
  const page = await open(t, discFile(2, 2));
  await choose(page, "Find", "Paper’s method");
  assert.match(await page.locator(".basics").textContent(), /covers half the image/);
  await expand(page, "Advanced");
  await type(page, "Generations", 3);
  await type(page, "Antibodies N", 6);
  await type(page, "Stop at entropy H", 1);
  assert.match(
    await page.getByRole("img", { name: /^Affinity/ }).getAttribute("aria-label"),
    /generation from 0 to 3$/,
  );
  await press(page, "New random seed");
  assert.notEqual(await field(page, "Seed").inputValue(), "1");

  await type(page, "Antibodies N", 9000);
  assert.match(await page.getByRole("alert").textContent(), /population.*9000/);
  assert.ok(await button(page, "Download").isDisabled());
  await press(page, "Reset settings");
  assert.equal(await headline(page), "4 objects");
});

test("the hand-set network steps through its iterations", async (t) => {
  const page = await open(t);
  await choose(page, "Find", "Hand-set PCNN");
  const areas = new Set();
  for (const iteration of [1, 2, 17]) {
    await slide(page, "Iteration", iteration);
    areas.add(areaOf(await maskOf(page)));
  }
  await slide(page, /^Threshold decay/, 0.6);
  assert.equal(await field(page, "Iteration").inputValue(), "17");
  assert.equal(areas.size, 3);
});
