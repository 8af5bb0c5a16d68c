import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram, onDisk } from "./support/browser.js";
import { PATIENCE_MS } from "./support/page.js";
import { discFile, focusStack, named } from "./support/scenes.js";
import { serve } from "./support/server.js";

const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
const skip = !executablePath && "Firefox is not on the PATH, and FIREFOX is not set";

test("Firefox segments and fuses", { skip }, async (t) => {
  const site = await serve();
  t.after(site.close);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(site.url);

  async function open(files) {
    await page.$eval("input[type=file]", (input) => {
      window.picked = new Promise((resolve) => input.addEventListener("change", () => resolve(), { once: true }));
    });
    await (await page.$("input[type=file]")).uploadFile(...onDisk(files));
    await page.evaluate(() => window.picked);
    await page.waitForSelector("html[data-state=ready]");
    return page.evaluate(() => {
      const canvas = document.querySelector(".surface canvas");
      const row = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data;
      return [document.querySelector(".headline").textContent, new Set(row).size > 10];
    });
  }
  assert.deepEqual(await open({ "discs.png": discFile(4, 3) }), ["12 objects", true]);
  assert.deepEqual(await open(named(focusStack(2).files, (number) => `${number}.png`)), ["Focus stack", true]);
});
