import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { drop, ready } from "./support/browser.js";
import { button, choose, expand, flip, headline, press, useBrowser } from "./support/page.js";
import { discFile, focusStack, named } from "./support/scenes.js";

const visit = useBrowser();

async function audit(page, where) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${where}: ${id}: ${html} ${failureSummary}`),
    ),
    [],
  );
  const overflow = await page.evaluate(() =>
    [document.documentElement, document.querySelector("main")].map((box) => box.scrollWidth - box.clientWidth),
  );
  assert.deepEqual(overflow, [0, 0], `${where} scrolls sideways`);
}

const SCREENS = {
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`no view has an axe violation or scrolls sideways on ${screen}`, async (t) => {
    // Two scales, to be quick.
    const page = await visit(t, { ...options, hash: '#format=1&fuse={"paper":{"levels":[0,1]}}' });
    await page.evaluate(axe.source);
    await audit(page, "home");
    await press(page, "Fuse");
    await audit(page, "an empty view");
    await press(page, "pulselab");

    await drop(page, { "a/discs.png": discFile(2, 2), "a/notes.txt": "text", "a/bad.png": "" });
    await audit(page, "messages");
    while (await button(page, "Dismiss").count()) await button(page, "Dismiss").first().click();
    for (const name of ["Measurements", "Object 2", "Object"]) await press(page, name);
    await audit(page, "measurements");
    await press(page, "Close the measurements");
    for (const title of ["Clean up", "Real units", "Overlay", "Quality", "Advanced", "Save and share"])
      await expand(page, title);
    await audit(page, "segment");
    await press(page, "Batch");
    await press(page, "Segment 1 image");
    await audit(page, "batch");
    await press(page, "Compare");
    await audit(page, "segmentation methods");
    await flip(page, "Optimisers");
    await audit(page, "optimisers");

    await drop(
      page,
      named(focusStack(3).files, (number) => `${number}.png`),
    );
    await audit(page, "fuse");
    await flip(page, "Use 2.png");
    await choose(page, "Method", "Two sensors");
    await press(page, "Line up by hand");
    await flip(page, "Matching points");
    await audit(page, "lining up");
    await press(page, "Compare");
    await audit(page, "fusion tables");
  });
}

test("the keyboard alone goes from a sample to its download", async (t) => {
  const page = await visit(t);
  async function use(name) {
    const target = button(page, name);
    for (let stops = 0; !(await target.evaluate((element) => element === document.activeElement)); stops++) {
      assert.ok(stops < 40, `${name} cannot be reached`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await ready(page);
  }
  await use(/^Measure objects/);
  assert.match(await headline(page), /objects/);
  const [file] = await Promise.all([page.waitForEvent("download"), use("Download")]);
  assert.equal(file.suggestedFilename(), "coins-mask.png");
});

test("the page follows the system's colours", async (t) => {
  const page = await visit(t);
  const brightness = () =>
    page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0]));
  assert.ok((await brightness()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await brightness()) < 50);
});

test("a browser without SIMD, or without WebAssembly, is told so", async (t) => {
  for (const script of ["WebAssembly.validate = () => false", "delete window.WebAssembly"]) {
    const page = await visit(t, { prepare: (page) => page.addInitScript(script) });
    assert.match(await page.locator("main").textContent(), /cannot run pulselab.*WebAssembly with SIMD/s);
  }
});
