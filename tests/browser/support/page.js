// One browser for a test file, a fresh page for each test, and a user's verbs.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { PNG } from "pngjs";
import { launch, ready } from "./browser.js";
import { serve } from "./server.js";

/** Only a hang should reach it, however busy the machine is. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

/** Returns `visit(t, options)`, which opens the page. The test fails if the page throws, or breaks its own policy. */
export function useBrowser() {
  let browser, usual;
  before(async () => ([browser, usual] = await Promise.all([launch(), serve()])));
  after(() => Promise.all([browser?.close(), usual?.close()]));
  return async function visit(t, { site = usual, hash = "", prepare, expectsRefusals, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1200, height: 760 },
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => !expectsRefusals && /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await prepare?.(page);
    await page.goto(site.url + hash);
    await ready(page);
    return page;
  };
}

const thenReady =
  (act) =>
  async (page, ...rest) => {
    await act(page, ...rest);
    await ready(page);
  };

export const field = (page, label) => page.getByLabel(label, { exact: typeof label === "string" });
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const press = thenReady((page, name) => button(page, name).click());
export const choose = thenReady((page, name, label) => field(page, name).selectOption({ label }));
export const flip = thenReady((page, label) => field(page, label).click());
export const expand = thenReady((page, title) => page.locator("summary", { hasText: title }).click());
export const slide = thenReady((page, label, value) => field(page, label).fill(String(value)));
export const type = thenReady(async (page, label, value) => {
  await field(page, label).fill(String(value));
  await field(page, label).press("Enter");
});

/** Clicks a button that opens a file picker, and picks. */
export const pick = thenReady(async (page, name, paths) => {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await page.evaluate(() => {
    window.picked = new Promise((resolve) => addEventListener("change", () => resolve(), { once: true }));
  });
  await chooser.setFiles(paths);
  await page.evaluate(() => window.picked);
});

export const headline = (page) => page.locator(".headline").textContent();
export const currentTab = (page) => page.locator("nav [aria-current]").textContent();
export const chosenIn = (page, label) => field(page, label).locator("option:checked").textContent();

/** Where a point of the image is on the page. */
export async function onScreen(page, [x, y], viewer = 0) {
  const placed = page.locator(".marks > g:first-child").nth(viewer);
  return placed.evaluate((group, point) => DOMPoint.fromPoint(point).matrixTransform(group.getScreenCTM()).toJSON(), {
    x,
    y,
  });
}

export const clickAt = thenReady(async (page, point, viewer) => {
  const { x, y } = await onScreen(page, point, viewer);
  await page.mouse.click(x, y);
});

export const drag = thenReady(async (page, from, to) => {
  const [start, end] = [await onScreen(page, from), await onScreen(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 4 });
  await page.mouse.up();
});

/** The red, green and blue that the viewer shows at the middle of an image's pixel. */
export async function colourAt(page, [x, y]) {
  const point = await onScreen(page, [x + 0.5, y + 0.5]);
  return page.locator(".surface canvas").evaluate((canvas, { x, y }) => {
    const { left, top } = canvas.getBoundingClientRect();
    const [column, row] = [x - left, y - top].map((at) => Math.floor(at * devicePixelRatio));
    return [...canvas.getContext("2d").getImageData(column, row, 1, 1).data.subarray(0, 3)];
  }, point);
}

/** A table's body, as the text of its cells. */
export const rowsOf = (page, name) =>
  page
    .getByRole("table", { name })
    .locator("tbody tr:not([aria-hidden])")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** A PNG's size, and `at(x, y)`, its red or grey there. */
export function readPng(bytes) {
  const { width, height, data } = PNG.sync.read(Buffer.from(bytes));
  return { width, height, data, at: (x, y) => data[4 * (y * width + x)] };
}

/** Rows by their column's name. */
export function readCsv(bytes) {
  const cellsOf = (line) =>
    [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, cell]) => cell.replace(/^"|"$/g, ""));
  const [header, ...rows] = strFromU8(bytes).trim().split(/\r?\n/).map(cellsOf);
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

export const readZip = (bytes) => unzipSync(bytes);

/**
 * For `prepare`. While `window.stalled` names an operation, a worker that is asked for it never
 * starts, as if the work were long, and is put in `window.stalledWorker`.
 */
export const stallable = (page) =>
  page.addInitScript(() => {
    window.Worker = class extends Worker {
      postMessage(message, transfer) {
        if (window.stalled && message.operation === window.stalled) window.stalledWorker = this;
        else super.postMessage(message, transfer);
      }
    };
  });

/** Does something that starts an operation, and returns while that is stuck. Later ones run. */
export async function stall(page, operation, start) {
  await page.evaluate((name) => Object.assign(window, { stalled: name, stalledWorker: undefined }).stalled, operation);
  await start();
  await page.waitForFunction(() => window.stalledWorker && delete window.stalled);
}
