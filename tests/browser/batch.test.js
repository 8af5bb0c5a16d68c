import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "pulselab";
import { discs, png } from "../support/images.js";
import { download, drop } from "./support/browser.js";
import {
  button,
  choose,
  clickAt,
  currentTab,
  field,
  headline,
  press,
  readCsv,
  readPng,
  readZip,
  rowsOf,
  stall,
  stallable,
  useBrowser,
} from "./support/page.js";
import { discFile, errorOf, focusStack, named, sensorPair } from "./support/scenes.js";

const visit = useBrowser();
const zipOf = async (page) => readZip((await download(page, "Download the zip")).bytes);
const [moss, fern] = [focusStack(3, 1), focusStack(2, 2)];

test("stacks in sub-folders are matched, shown, then fused", async (t) => {
  const page = await visit(t);
  await drop(page, {
    ...named(moss.files, (number) => `shoot/moss/${number}.png`),
    ...named(fern.files, (number) => `shoot/fern/${number + 3}.png`),
    "shoot/label/6.png": discFile(2, 2),
  });
  assert.equal(await currentTab(page), "Batch");
  assert.deepEqual(await rowsOf(page, "Batch"), [
    ["shoot/fern", "shoot/fern/4.png, shoot/fern/5.png", "–"],
    ["shoot/label", "shoot/label/6.png", "No other image matches it."],
    ["shoot/moss", "shoot/moss/1.png, shoot/moss/2.png, shoot/moss/3.png", "–"],
  ]);
  await press(page, "Fuse 2 groups");
  const zip = await zipOf(page);
  assert.ok(errorOf(readPng(zip["fused/shoot/moss.png"]), moss.truth) < 4);
  assert.ok(errorOf(readPng(zip["fused/shoot/fern.png"]), fern.truth) < 4);
  assert.deepEqual(
    readCsv(zip["summary.csv"]).map(({ preset }) => preset),
    ["focus", "", "focus"],
  );
});

test("pairs are matched however their names are built", async (t) => {
  const page = await visit(t);
  const pairs = [sensorPair({ seed: 1 }), sensorPair({ seed: 2 })];
  const namings = [
    [(scene, sensor) => `yard${scene}-${sensor}.png`, "Start of the name"],
    [(scene, sensor) => `${sensor}_00${scene}.png`, "End of the name"],
    [(scene, sensor) => `set/${sensor}/00${scene}.png`, "Same name, any folder"],
  ];
  for (const [nameOf, matching] of namings) {
    await drop(
      page,
      Object.fromEntries(
        pairs.flatMap((pair, scene) => Object.entries(pair).map(([sensor, file]) => [nameOf(scene, sensor), file])),
      ),
    );
    await press(page, "Batch");
    await field(page, "Fuse groups").check();
    await choose(page, "Match by", matching);
    assert.deepEqual(
      (await rowsOf(page, "Batch")).map((row) => row[1]),
      [0, 1].map((scene) => `${nameOf(scene, "thermal")}, ${nameOf(scene, "visible")}`),
    );
  }
});

test("images share one tuning or have their own, and keep their own edits", async (t) => {
  const page = await visit(t, { hash: "#view=batch" });
  const dark = discs(96, 96);
  await drop(page, { "a.png": discFile(4, 2), "b.png": png({ ...dark, data: dark.data.map((value) => 255 - value) }) });
  await press(page, "a.png");
  await press(page, "Remove");
  await clickAt(page, [16, 16]);
  assert.equal(await headline(page), "7 objects");
  await press(page, "Batch");
  await press(page, "Segment 2 images");
  const own = readCsv((await zipOf(page))["summary.csv"]);
  assert.deepEqual(
    own.map(({ count, polarity }) => [count, polarity]),
    [
      ["7", "bright"],
      ["9", "dark"],
    ],
  );

  await choose(page, "Tuning", "The same for all");
  assert.equal(await button(page, "Download the zip").count(), 0, "the old zip is gone");
  await press(page, "Segment 2 images");
  const zip = await zipOf(page);
  const [a, b] = (await inspect([zip["mask/a.png"], zip["mask/b.png"]])).map(
    ({ recipe }) => JSON.parse(recipe).options,
  );
  assert.ok(a.parameters.length > 0);
  assert.deepEqual([b.parameters, b.level, b.polarity], [a.parameters, a.level, "bright"]);
});

test("names stay text in the zip and the CSV, and none overwrites another", async (t) => {
  const page = await visit(t, { hash: "#view=batch" });
  const names = ["../a.png", "=1+1.png", "a.png", "A.tif", "..\\b.png"];
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(
      names.map((name, index) => ({ name, mimeType: "image/png", buffer: Buffer.from(discFile(index + 1, 2)) })),
    );
  await page.getByRole("radio", { name: "Segment each" }).check();
  await press(page, "Segment 5 images");
  const zip = await zipOf(page);
  const masks = Object.keys(zip).filter((path) => path.startsWith("mask/"));
  assert.equal(new Set(masks.map((path) => path.toLowerCase())).size, 5);
  for (const path of masks) assert.match(path, /^mask\/[^/\\]+$/);
  assert.ok(readCsv(zip["summary.csv"]).some(({ name }) => name === "'=1+1.png"));
  assert.ok(readCsv(zip["objects.csv"]).every(({ file }) => !file.startsWith("=")));
});

test("a batch is cancelled, and run again", async (t) => {
  const page = await visit(t, { hash: "#view=batch", prepare: stallable });
  await drop(page, { "a.png": discFile(4, 2), "b.png": discFile(1, 3) });
  await stall(page, "segmentationSummary", () => button(page, "Segment 2 images").click());
  await press(page, "Cancel");
  assert.ok((await rowsOf(page, "Batch")).every((row) => !row[2].endsWith("…")));
  await press(page, "Segment 2 images");
  assert.equal(readCsv((await zipOf(page))["objects.csv"]).length, 11);
});
