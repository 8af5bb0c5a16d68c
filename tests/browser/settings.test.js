import assert from "node:assert/strict";
import { test } from "node:test";
import { download, drop, onDisk, ready } from "./support/browser.js";
import {
  choose,
  chosenIn,
  currentTab,
  drag,
  expand,
  field,
  flip,
  headline,
  pick,
  press,
  readPng,
  slide,
  useBrowser,
} from "./support/page.js";
import { discFile, focusStack, named } from "./support/scenes.js";

const visit = useBrowser();
const image = { "discs.png": discFile(4, 3) };
const pixelsOf = async (page) => readPng((await download(page, "Download")).bytes).data;

async function markUp(page) {
  await drop(page, image);
  await press(page, "Region");
  await drag(page, [1, 1], [96, 64]);
  await press(page, "Object");
  await drag(page, [14, 16], [18, 16]);
  await expand(page, "Clean up");
  await flip(page, "Fill holes");
}

test("the URL holds the settings, and gives the same result again", async (t) => {
  const page = await visit(t);
  await drop(page, image);
  await choose(page, "Find", "Hand-set PCNN");
  await slide(page, /^Link strength/, 0.5);
  await slide(page, "Iteration", 17);
  await page.waitForFunction(() => decodeURIComponent(location.hash).includes('"level":17'));

  const other = await visit(t, { hash: new URL(page.url()).hash });
  await drop(other, image);
  assert.equal(await field(other, /^Link strength/).inputValue(), "0.5");
  assert.deepEqual(await pixelsOf(other), await pixelsOf(page));

  await press(page, "Batch");
  await page.goBack();
  assert.deepEqual([await currentTab(page), await chosenIn(page, "Find")], ["Segment", "Hand-set PCNN"]);
});

test("saved settings bring back the strokes, even when loaded before their image", async (t) => {
  const page = await visit(t);
  await markUp(page);
  await expand(page, "Save and share");
  const { bytes } = await download(page, /^Save$/);
  assert.equal(JSON.parse(bytes).format, 1);

  const other = await visit(t);
  await drop(other, { "mine.json": bytes });
  await drop(other, image);
  assert.equal(await other.locator(".stroke").count(), 1);
  assert.deepEqual(await pixelsOf(other), await pixelsOf(page));
});

test("an export records how it was made, and is made again from that", async (t) => {
  const stack = named(focusStack(3).files, (number) => `${number}.png`);
  async function retouch(page) {
    await drop(page, stack);
    await choose(page, "Align", "Off");
    await flip(page, "Use 2.png");
    await press(page, "Retouch");
    await drag(page, [20, 20], [120, 60]);
  }
  for (const [work, images] of [
    [markUp, image],
    [retouch, stack],
  ]) {
    const [page, other] = [await visit(t), await visit(t)];
    await work(page);
    const { bytes } = await download(page, "Download");
    await drop(other, images);
    await expand(other, "Save and share");
    await pick(other, "Load", onDisk({ "result.png": bytes }));
    assert.ok((await download(other, "Download")).bytes.equals(bytes));
  }
});

test("format 1 opens whole, as a link and as a file saved by Notepad", async (t) => {
  const segment = {
    preset: "sauvola",
    polarity: "bright",
    sauvola: { radius: 12 },
    pixelSize: { x: 2, y: 2, unit: "µm" },
  };
  const fuse = { preset: "paper", rule: "sf-max" };
  const batch = { sharedTuning: true, fusedFormat: "tiff" };
  const edits = { segment: { "discs.png": { roi: { x: 0, y: 0, width: 64, height: 32 } } } };
  const text = JSON.stringify({ pulselab: "0.1.0", format: 1, segment, fuse, batch, edits }, null, "\t");
  const linked = await visit(t, {
    hash: `#${new URLSearchParams({ view: "segment", format: 1, segment: JSON.stringify(segment), fuse: JSON.stringify(fuse), batch: JSON.stringify(batch) })}`,
  });
  await drop(linked, image);
  const filed = await visit(t);
  await drop(filed, { ...image, "Settings.JSON": `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  assert.equal(await headline(filed), "2 objects");
  for (const page of [linked, filed]) {
    await expand(page, "Save and share");
    const saved = JSON.parse((await download(page, /^Save$/)).bytes);
    assert.deepEqual(
      [saved.segment.sauvola.radius, saved.segment.pixelSize, saved.fuse.rule, saved.batch],
      [12, segment.pixelSize, "sf-max", { ...batch, overlay: true, labels: false }],
    );
  }
});

test("bad settings are refused whole, with the cause", async (t) => {
  const page = await visit(t, { hash: '#format=1&segment={"preset":"magic"}' });
  assert.match(await page.getByRole("alert").textContent(), /link's settings were not used.*magic/);
  await drop(page, image);
  const good = '"segment": {"preset": "otsu"}';
  for (const [text, cause] of [
    [`{"format": 1, ${good},}`, /not JSON/],
    [`{${good}}`, /no "format"/],
    [`{"format": 2, ${good}}`, /newer pulselab/],
    [`{"format": 1, ${good}, "fusion": {}}`, /unknown field "fusion"/],
    [`{"format": 1, ${good}, "fuse": {"multimodal": {"balance": 7}}}`, /balance/],
    [`{"format": 1, ${good}, "edits": {"segment": {"discs.png": {"strokes": 3}}}}`, /3/],
    [`{"format": 1, ${good}, "batch": {"fusedFormat": "gif"}}`, /batch.fusedFormat/],
    ["[]", /must be an object/],
  ]) {
    await drop(page, { "bad.json": text });
    assert.match(await page.getByRole("alert").textContent(), cause);
    assert.equal(await chosenIn(page, "Find"), "All objects");
  }
});

test("leaving or dropping asks first, but only while strokes are unsaved", async (t) => {
  const page = await visit(t);
  const asksOnLeaving = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await drop(page, image);
  assert.equal(await asksOnLeaving(), false);
  await markUp(page);
  assert.equal(await asksOnLeaving(), true);

  page.once("dialog", (dialog) => dialog.dismiss());
  await drop(page, { "next.png": discFile(1, 2) });
  assert.equal(await headline(page), "6 objects");
  await download(page, "Download");
  await ready(page);
  assert.equal(await asksOnLeaving(), false);
});
