// Times a case through the built page in Chromium, from the user's act to its pixels on screen.
import { linkSync, mkdtempSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dragOver, launch, ready } from "../tests/browser/support/browser.js";
import { serve } from "../tests/browser/support/server.js";
import { bestOf } from "./repeat.js";
import { watch } from "./watch.js";

const WORK_MS = 180_000;
/** A user does not act in the instant that a result appears. */
const PAUSE_MS = 400;
const SETTLE_MS = 3000;

/** A batch lists one file several times, and a drop needs each under its own name. */
function distinct(paths) {
  const folder = mkdtempSync(join(dirname(paths[0]), "drop-"));
  return paths.map((path, index) => {
    const copy = join(folder, `${index}-${basename(path)}`);
    linkSync(path, copy);
    return copy;
  });
}

/** Asks nothing of the page while it works, since the answers would take its cores. */
async function timed(page, finish, pause = PAUSE_MS) {
  const late = sleep(WORK_MS, undefined, { ref: false });
  const shown = Promise.race([page.evaluate(() => window.nextShown()), late]);
  await sleep(pause);
  await finish();
  const times = await shown;
  const alerts = await page.getByRole("alert").allTextContents();
  if (!times || alerts.length) throw new Error(alerts.join(" ") || "The page did not finish.");
  return times;
}

async function walk(page, { view, prepare, aim, undo, isCold }, paths) {
  let times = await timed(page, await dragOver(page, distinct(paths)), isCold ? 0 : PAUSE_MS);
  if (!page.url().includes(`view=${view}`)) {
    // The page took the drawn images for something else, so the time counts from this click.
    const turn = () => page.getByRole("navigation").getByRole("button", { name: view }).click();
    times = await (aim ? turn() : timed(page, turn));
  }
  await prepare?.(page);
  if (aim) times = await timed(page, await aim(page));
  await undo?.(page);
  await ready(page);
  return { ms: times.shown - (isCold ? 0 : times.acted) };
}

export async function openBrowser() {
  const [site, browser] = await Promise.all([serve(), launch()]);

  async function measure(steps, paths, warmUp) {
    const { view, settings = {}, isCold } = steps;
    const fields = Object.entries(settings).map(([tool, options]) => [tool, JSON.stringify(options)]);
    const link = `${site.url}#${new URLSearchParams([["view", view], ["format", "1"], ...fields])}`;
    // No service worker, whose first download would compete with what is timed.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    // A user who drops again on unsaved strokes is asked first.
    page.on("dialog", (dialog) => dialog.accept());
    try {
      await page.addInitScript(watch);
      // A user's browser and its tab have finished starting.
      if (isCold) await sleep(SETTLE_MS);
      await page.goto(link);
      await page.evaluate(() => window.started);
      if (!isCold) {
        // As through the API, the code has run once before.
        await walk(page, steps, warmUp);
        await page.evaluate(() => (window.longestTask = 0));
      }
      const once = () => walk(page, steps, paths);
      const { ms } = await (isCold ? once() : bestOf(once));
      await sleep(PAUSE_MS);
      return { ms, longestTask: await page.evaluate(() => window.longestTask) };
    } finally {
      await page.close();
    }
  }

  return { version: browser.version(), measure, close: () => Promise.all([browser.close(), site.close()]) };
}
