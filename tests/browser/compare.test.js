import assert from "node:assert/strict";
import { test } from "node:test";
import { draw, inDisc, png } from "../support/images.js";
import { download, drop } from "./support/browser.js";
import { choose, chosenIn, currentTab, headline, press, readCsv, rowsOf, slide, useBrowser } from "./support/page.js";
import { discFile, focusStack, named } from "./support/scenes.js";

const visit = useBrowser();

test("every segmentation method is tried, scored against a truth, and taken up", async (t) => {
  const page = await visit(t);
  await drop(page, { "discs.png": discFile(3, 2) });
  await press(page, "Compare");
  const rows = await rowsOf(page, "Measures");
  assert.equal(rows.length, 10);
  for (const [method, ...figures] of rows)
    assert.ok(figures.length === 7 && figures.map(Number).every(Number.isFinite), method);

  await drop(page, { "small.png": discFile(1, 1) });
  assert.match(await page.getByRole("alert").textContent(), /32 × 32.*96 × 64/);
  await drop(page, { "truth.png": png(draw(96, 64, (x, y) => 255 * inDisc(x, y))) });
  const table = Object.fromEntries(
    readCsv((await download(page, "CSV of Measures")).bytes).map((row) => [row.Method, row]),
  );
  assert.deepEqual([table.Otsu.Dice, table.Otsu.IoU], ["1", "1"]);
  assert.ok(table["Paper’s method"].E > table.Otsu.E && table["Paper’s method"].Dice < 0.9);

  await press(page, /^Otsu/);
  assert.deepEqual(
    [await currentTab(page), await chosenIn(page, "Find"), await headline(page)],
    ["Segment", "Otsu", "6 objects"],
  );
});

test("several pairs give Table 4", async (t) => {
  // Two scales, to be quick.
  const page = await visit(t, { hash: `#view=compare-fuse&format=1&fuse={"paper":{"levels":[0,1]}}` });
  await drop(page, {
    ...named(focusStack(2, 1).files, (number) => `desk_${number}.png`),
    ...named(focusStack(2, 2).files, (number) => `lab_${number}.png`),
  });
  const table = readCsv((await download(page, "CSV of Table 4")).bytes);
  const methods = ["DWT, Coef-max", "SIDWT, Coef-PCNN", "Contourlet, Coef-PCNN", "NSCT, SF-PCNN", "pulselab’s default"];
  assert.deepEqual(
    table.map((row) => [row.Pair, row.Method]),
    ["desk", "lab"].flatMap((pair) => methods.map((method) => [pair, method])),
  );
  assert.equal(new Set(table.map(({ MI }) => MI)).size, 10);
});

test("the optimisers climb eq. 16, over several seeds", async (t) => {
  const page = await visit(t, { hash: "#view=optimiser" });
  await choose(page, "Seeds", "3");
  const table = readCsv((await download(page, "CSV of Table I")).bytes);
  assert.equal(table.length, 9);
  assert.equal(await page.locator(".plot polyline").count(), 9);
  for (const row of table) assert.equal(row["Optimum found"], row["Best value"] >= 3.30989 - 0.01 ? "yes" : "no");
  assert.ok(table.some((row) => row["Optimum found"] === "yes" && row["Peaks found"] > 1));

  const population = () => page.locator(".map svg").innerHTML();
  const first = await population();
  await slide(page, "Generation", 5);
  assert.equal(await page.locator(".map circle").count(), 50);
  assert.notEqual(await population(), first);
});
