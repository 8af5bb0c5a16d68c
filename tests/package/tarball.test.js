// The package as a consumer gets it: packed, installed outside the checkout, and used from there.
// PULSELAB_PACKAGE names another source to install from, such as a git URL.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { launch } from "../browser/support/browser.js";
import { serve } from "../browser/support/server.js";
import { avif, dicom, heic } from "../support/formats.js";
import { discs, noise, png } from "../support/images.js";

const app = realpathSync(mkdtempSync(join(tmpdir(), "pulselab-consumer-")));
const files = [png(discs(96, 64)), dicom(noise(5, 4)), heic()];
const expected = { size: [96, 64], count: 6, widths: [5, 64] };
const vite = { root: app, base: "./", configFile: false, logLevel: "error" };
const run = (command, cwd) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

function pack() {
  run(`npm pack --ignore-scripts --pack-destination "${app}"`);
  return `./${readdirSync(app).find((name) => name.endsWith(".tgz"))}`;
}

before(() => {
  cpSync(new URL("app", import.meta.url), app, { recursive: true });
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run(`npm install --no-audit --no-fund "${process.env.PULSELAB_PACKAGE ?? pack()}"`, app);
});
after(() => rmSync(app, { recursive: true, force: true }));

async function assertWorksAt(url) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    await page.goto(url);
    await page.waitForFunction(() => window.use);
    const arrays = [...files, avif()].map((file) => [...file]);
    const result = await page.evaluate((arrays) => window.use(arrays.map((array) => Uint8Array.from(array))), arrays);
    assert.deepEqual(result, { ...expected, widths: [...expected.widths, 64] });
  } finally {
    await browser.close();
  }
}

test("it carries its licence and notices, and depends on nothing", () => {
  const installed = readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["pulselab"]);
  for (const file of ["LICENSE", "pkg/NOTICES.txt"]) assert.ok(existsSync(join(app, "node_modules/pulselab", file)));
});

test("it runs in Node", async () => {
  const { use } = await import(pathToFileURL(join(app, "use.js")));
  assert.deepEqual(await use(files), expected);
});

test("its types compile", () => {
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["types.ts"] }));
  assert.equal(run(`npx tsc --project "${app}"`), "");
});

test("it runs in an app that Vite has built", async (t) => {
  await build(vite);
  const site = await serve(join(app, "dist"));
  t.after(site.close);
  await assertWorksAt(site.url);
});

test("it runs under Vite's development server", async (t) => {
  const server = await createServer({ ...vite, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await assertWorksAt(server.resolvedUrls.local[0]);
});
