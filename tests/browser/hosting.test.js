// What the site asks of its host and of the network.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { dicom, heic } from "../support/formats.js";
import { discs } from "../support/images.js";
import { download, drop, onDisk, ready } from "./support/browser.js";
import { headline, press, useBrowser } from "./support/page.js";
import { discFile, focusStack, named } from "./support/scenes.js";
import { DIST, serve } from "./support/server.js";

const visit = useBrowser();

async function siteFor(t, root) {
  const site = await serve(root);
  t.after(site.close);
  return site;
}

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("every request is for one of the site's own files, and carries nothing", async (t) => {
  const site = await siteFor(t);
  const requests = [];
  const page = await visit(t, {
    site,
    prepare: (page) => page.context().on("request", (request) => requests.push(request)),
  });
  for (const files of [
    { "a.png": discFile(2, 2) },
    { ct: dicom(discs(64, 64)) },
    { "b.heic": heic() },
    named(focusStack(2).files, String),
  ]) {
    await drop(page, files);
    await download(page, "Download");
  }
  const own = new Set(["", ...readdirSync(DIST, { recursive: true })].map((path) => new URL(path, site.url).href));
  for (const request of requests.filter((one) => !one.url().startsWith("blob:"))) {
    assert.ok(own.has(request.url()), request.url());
    assert.deepEqual([request.method(), request.postData()], ["GET", null]);
  }
  assert.ok(site.requests.some(({ url }) => url.includes("dicom")));
  assert.ok(site.requests.every(({ method, body, headers }) => method === "GET" && body && !headers.cookie));
});

test("the policy keeps the page and its workers from any other origin", async (t) => {
  const elsewhere = await siteFor(t);
  const page = await visit(t, { expectsRefusals: true });
  await drop(page, { "a.png": discFile(2, 2) });
  const workers = page.workers();
  assert.ok(workers.length > 0 && workers.every((worker) => worker.url().startsWith("blob:")));
  const reach = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "refused",
    );
  assert.equal(await page.evaluate(reach, elsewhere.url), "refused");
  // An idle one may be retired meanwhile.
  assert.equal(await Promise.any(workers.map((worker) => worker.evaluate(reach, elsewhere.url))), "refused");
  assert.deepEqual(elsewhere.requests, []);
});

test("the first result needs at most 900 kB gzipped, with the service worker", async (t) => {
  const site = await siteFor(t);
  const page = await visit(t, { site, serviceWorkers: "allow" });
  await controlled(page);
  // The copies for offline use that follow a first result are kept out of the count.
  await page.evaluate(() => void (window.fetch = () => new Promise(() => {})));
  await drop(page, { "a.png": discFile(2, 2) });
  assert.equal(await headline(page), "4 objects");
  const files = new Map(site.requests.map(({ url, body }) => [url, body]));
  const bytes = [...files.values()].reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 900_000, `${bytes} bytes`);
});

test("after one visit it can be installed, and works with the host gone", async (t) => {
  const site = await siteFor(t);
  const page = await visit(t, { site, serviceWorkers: "allow" });
  await controlled(page);
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display, JSON.parse(data).start_url], [[], "standalone", "./"]);

  await drop(page, { "a.png": discFile(2, 2) });
  const assets = readdirSync(join(DIST, "assets")).map((name) => `assets/${name}`);
  await page.evaluate(async (urls) => {
    for (const url of urls) while (!(await caches.match(url))) await new Promise(requestAnimationFrame);
  }, assets);
  await site.close();

  await page.goto(`${site.url}?from=bookmark`);
  await ready(page);
  await press(page, /^Count cells/);
  assert.equal(await headline(page), "120 objects");
  await drop(page, { ct: dicom(discs(64, 96)) });
  assert.equal(await headline(page), "6 objects");
});

/** A copy of the site in which every asset has another name, as after a release. */
function redeployed() {
  const root = dirname(onDisk({ marker: "" })[0]);
  cpSync(DIST, root, { recursive: true });
  const assets = readdirSync(join(root, "assets"));
  for (const path of [
    "index.html",
    "sw.js",
    ...assets.filter((name) => name.endsWith(".js")).map((name) => `assets/${name}`),
  ]) {
    const text = assets.reduce(
      (text, name) => text.replaceAll(name, `next-${name}`),
      readFileSync(join(root, path), "utf8"),
    );
    writeFileSync(join(root, path), text.replace(/(url:"index.html",revision:")/, "$1next"));
  }
  for (const name of assets) renameSync(join(root, "assets", name), join(root, "assets", `next-${name}`));
  return root;
}

test("a new deploy replaces the old one whole, once its tabs have closed", async (t) => {
  const site = await siteFor(t);
  const page = await visit(t, { site, serviceWorkers: "allow" });
  await controlled(page);
  /** Whether each asset that gives a result is the new deploy's. */
  async function newness(tab) {
    await ready(tab);
    const urls = await tab.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    await drop(tab, { "a.png": discFile(2, 2) });
    assert.equal(await headline(tab), "4 objects");
    return [...new Set(urls.filter((url) => url.includes("/assets/")).map((url) => url.includes("/next-")))];
  }

  site.root = redeployed();
  await page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    while (!registration.waiting) await new Promise(requestAnimationFrame);
  });
  await page.reload();
  assert.deepEqual(await newness(page), [false]);

  // A page of the same origin that the service worker does not control, from which to watch it.
  await page.route("**/outside", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(new URL("/outside", site.url).href);
  await page.evaluate(async (scope) => {
    const registration = await navigator.serviceWorker.getRegistration(scope);
    while (registration.waiting || registration.active.state !== "activated") await new Promise(requestAnimationFrame);
  }, site.url);
  await page.goto(site.url);
  assert.deepEqual(await newness(page), [true]);
});
