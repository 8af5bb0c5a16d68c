// Each kind of user's job, from the drop to the download.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inDisc } from "../support/images.js";
import { download, drop } from "./support/browser.js";
import {
  choose,
  chosenIn,
  currentTab,
  expand,
  headline,
  press,
  readCsv,
  readPng,
  readZip,
  rowsOf,
  type,
  useBrowser,
} from "./support/page.js";
import { discFile, errorOf, focusStack, HEIGHT, named, sensorPair, WARM, WIDTH } from "./support/scenes.js";

const visit = useBrowser();

test("a biologist counts the nuclei in a folder", async (t) => {
  const page = await visit(t);
  await drop(page, {
    "plate/well10.png": discFile(5, 2),
    "plate/well2.png": discFile(3, 2),
    "plate/well1.png": discFile(4, 4),
    "plate/well3.png": discFile(3, 3).slice(0, 900),
    "plate/Thumbs.db": "not an image",
    "plate/notes.txt": "stained on Monday",
  });
  assert.equal(await currentTab(page), "Batch");
  assert.match(await page.locator(".notices").textContent(), /Skipped 2 files.*notes\.txt.*Thumbs\.db/);
  await expand(page, "Real units");
  await type(page, /^Pixel width/, 0.5);
  await press(page, /^Segment \d images/);

  const results = Object.fromEntries((await rowsOf(page, "Batch")).map(([name, , result]) => [name, result]));
  assert.match(results["plate/well1.png"], /^16 objects/);
  assert.match(results["plate/well3.png"], /cut short|damaged/);

  const zip = readZip((await download(page, "Download the zip")).bytes);
  const summary = readCsv(zip["summary.csv"]);
  assert.deepEqual(
    summary.filter(({ problem }) => !problem).map(({ name, count, unit }) => [name, count, unit]),
    [
      ["plate/well1.png", "16", "µm"],
      ["plate/well2.png", "6", "µm"],
      ["plate/well10.png", "10", "µm"],
    ],
  );
  assert.match(summary.find(({ problem }) => problem).name, /well3/);
  const objects = readCsv(zip["objects.csv"]);
  assert.equal(objects.length, 32);
  for (const { equivalent_diameter } of objects)
    assert.ok(Math.abs(equivalent_diameter - 8) < 0.6, equivalent_diameter);
  assert.ok(errorOf(readPng(zip["mask/plate/well2.png"]), (x, y) => 255 * inDisc(x, y)) < 8);
  assert.equal(readPng(zip["overlay/plate/well10.png"]).width, 160);
});

test("a photographer stacks a macro series", async (t) => {
  const page = await visit(t);
  const { truth, files } = focusStack(3);
  await drop(
    page,
    named(files, (number) => `bee_${number + 8}.png`),
  );
  assert.equal(await headline(page), "Focus stack");
  assert.deepEqual(await page.locator(".frames .name").allTextContents(), ["bee_9.png", "bee_10.png", "bee_11.png"]);

  const { name, bytes } = await download(page, "Download");
  const fused = readPng(bytes);
  assert.deepEqual([name, fused.width, fused.height], ["bee_9-fused.png", WIDTH, HEIGHT]);
  assert.ok(errorOf(fused, truth) < errorOf(readPng(files[0]), truth) / 4);

  await choose(page, "What to download", "Depth map, PNG");
  const depth = readPng((await download(page, "Download")).bytes);
  assert.ok(depth.at(20, 48) < depth.at(72, 48) && depth.at(72, 48) < depth.at(124, 48));
});

test("an inspector fuses a thermal pair", async (t) => {
  const page = await visit(t);
  const { visible, thermal } = sensorPair();
  await drop(page, { "yard-rgb.png": visible, "yard-ir.png": thermal });
  assert.equal(await headline(page), "Two sensors");
  assert.equal(await chosenIn(page, "Method"), "Automatic");

  const fused = readPng((await download(page, "Download")).bytes);
  assert.deepEqual([fused.width, fused.height], [WIDTH, HEIGHT]);
  assert.ok(fused.at(...WARM) > readPng(visible).at(...WARM) + 80, "the warm body shows");
  const [red, , blue] = fused.data.subarray(4 * (40 * WIDTH + 36));
  assert.ok(red > blue + 15, "the wall keeps its colour");
});

test("a researcher reproduces the fusion paper's tables", async (t) => {
  const page = await visit(t);
  await drop(
    page,
    named(focusStack(2).files, (number) => `clock${"AB"[number - 1]}.png`),
  );
  await press(page, "Compare");
  const rows = await rowsOf(page, "Table 2");
  assert.deepEqual(
    rows.map(([method]) => method),
    ["NSCT, Coef-max", "NSCT, SF-max", "NSCT, Coef-PCNN", "NSCT, SF-PCNN", "pulselab’s default"],
  );
  assert.equal((await rowsOf(page, "Table 1")).length, 5);
  assert.equal((await rowsOf(page, "Table 3")).length, 4);

  const table = readCsv((await download(page, "CSV of Table 2")).bytes);
  assert.deepEqual(
    table.map((row) => [row.Method, Number(row.MI).toFixed(4), Number(row["Q^AB/F"]).toFixed(4)]),
    rows.map((row) => row.slice(0, 3)),
  );
  assert.equal(new Set(table.map((row) => row.MI)).size, 5, "each rule is its own");
  for (const row of table) assert.ok(row["Q^AB/F"] > 0.5 && row["Q^AB/F"] < 1);

  await press(page, /^NSCT, SF-max/);
  await expand(page, "Quality and time");
  assert.match(await page.locator(".facts").textContent(), new RegExp(`${rows[1][1]}.*${rows[1][2]}`));
});
