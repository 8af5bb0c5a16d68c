// Draws the page's simulated samples, every thumbnail and the app's icons, on a canvas in Chromium.
// The files are committed, so run this only to change them: node scripts/draw-samples.js
import { writeFileSync } from "node:fs";
import { createServer } from "vite";
import { launch } from "./browser.js";

const server = await createServer({ configFile: false, logLevel: "error", optimizeDeps: { noDiscovery: true } });
await server.listen();
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls?.local[0]}package.json`);
  /** @type {Record<string, string>} */
  const files = await page.evaluate('import("/scripts/samples/index.ts").then((samples) => samples.drawAll())');
  for (const [path, url] of Object.entries(files)) {
    writeFileSync(`www/${path}`, Buffer.from(url.split(",")[1], "base64"));
  }
} finally {
  await browser.close();
  await server.close();
}
