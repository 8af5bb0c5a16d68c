// Launching a browser, and doing in it what a user does.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export { findProgram, launch } from "../../../scripts/browser.js";

/** Waits until all that was asked for has been computed, and its pixels are on screen. */
export const ready = (page) => page.waitForSelector("html[data-state=ready]", { state: "attached" });

let scratch;

/** Writes `{ "folder/name": bytes }` to disk, and returns the paths of the top files and folders. */
export function onDisk(files) {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "pulselab-"));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  const root = mkdtempSync(join(scratch, "drop-"));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
  return [...new Set(Object.keys(files).map((path) => join(root, path.split("/")[0])))];
}

/** Drops files and folders as a file manager does, and returns once the page has taken them. */
export async function startDrop(page, paths) {
  await page.evaluate(() => {
    window.dropped = new Promise((resolve) => addEventListener("drop", () => resolve(), { once: true }));
  });
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 100, y: 200, data });
  }
  await page.evaluate(() => window.dropped);
  await devtools.detach();
}

/** Drops `{ "folder/name": bytes }`, and waits for the result. */
export async function drop(page, files) {
  await startDrop(page, onDisk(files));
  await ready(page);
}

/** Clicks a button, and returns the file that it saves. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}
