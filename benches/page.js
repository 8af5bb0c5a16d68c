// Times a case through the built page in Chromium, from the user's act to its pixels on screen.
import { linkSync, mkdtempSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { launch, ready, startDrop } from "../tests/browser/support/browser.js";
import { serve } from "../tests/browser/support/server.js";
import { bestOf } from "./repeat.js";

const WORK_MS = 180_000;
const PAUSE_MS = 400;

/** Runs in the page. It notes when the user last acted, when the screen last caught up, and long tasks. */
function watch() {
  const timing = (window.timing = { acted: 0, shown: 0, tasks: [] });
  for (const type of ["drop", "pointerup", "keydown"]) {
    addEventListener(type, () => (timing.acted = performance.now()), { capture: true });
  }
  new MutationObserver(() => {
    timing.shown = 0;
    if (document.documentElement.dataset.state !== "ready") return;
    requestAnimationFrame(
      () => (timing.shown = document.documentElement.dataset.state === "ready" && performance.now()),
    );
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  new PerformanceObserver((list) => timing.tasks.push(...list.getEntries())).observe({ type: "longtask" });
}

/** Runs in the page. */
function timeSince(isCold) {
  const start = isCold ? 0 : window.timing.acted;
  const tasks = window.timing.tasks.filter((task) => task.startTime + task.duration > start);
  return { ms: window.timing.shown - start, longest: Math.max(0, ...tasks.map((task) => task.duration)) };
}

/** A batch lists one file several times, and a drop needs each under its own name. */
function distinct(paths) {
  const folder = mkdtempSync(join(dirname(paths[0]), "drop-"));
  return paths.map((path, index) => {
    const copy = join(folder, `${index}-${basename(path)}`);
    linkSync(path, copy);
    return copy;
  });
}

async function shown(page) {
  await page.waitForFunction(() => window.timing.shown > window.timing.acted, undefined, {
    polling: 20,
    timeout: WORK_MS,
  });
  const alerts = await page.getByRole("alert").allTextContents();
  if (alerts.length) throw new Error(alerts.join(" "));
}

async function walk(page, { view, prepare, act }, paths) {
  await startDrop(page, distinct(paths));
  await shown(page);
  if (!page.url().includes(`view=${view}`)) {
    // The page took the drawn images for something else, so the time counts from this click.
    await page.getByRole("navigation").getByRole("button", { name: view }).click();
    await shown(page);
  }
  await prepare?.(page);
  await act?.(page);
  await shown(page);
}

export async function openBrowser() {
  const [site, browser] = await Promise.all([serve(), launch()]);

  async function measure(steps, paths, warmUp) {
    const { view, settings = {}, isCold } = steps;
    const fields = Object.entries(settings).map(([tool, options]) => [tool, JSON.stringify(options)]);
    const url = `${site.url}#${new URLSearchParams([["view", view], ["format", "1"], ...fields])}`;
    // No service worker, whose first download would compete with what is timed.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    try {
      await page.addInitScript(watch);
      await page.goto(url);
      await ready(page);
      // As through the API, the code has run once before. An act follows a drop in any case.
      if (!isCold && !steps.act) await walk(page, steps, warmUp);
      let longestTask = 0;
      const once = async () => {
        // A user does not drop again in the instant that a result appears.
        if (!isCold) await page.waitForTimeout(PAUSE_MS);
        await walk(page, steps, paths);
        const { ms, longest } = await page.evaluate(timeSince, isCold);
        longestTask = Math.max(longestTask, longest);
        return { ms };
      };
      return { ...(await (isCold || steps.act ? once() : bestOf(once))), longestTask };
    } finally {
      await page.close();
    }
  }

  return { version: browser.version(), measure, close: () => Promise.all([browser.close(), site.close()]) };
}
