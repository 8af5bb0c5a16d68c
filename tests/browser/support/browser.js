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

/** Holds files and folders over the page as a file manager does, and returns what lets go of them. */
export async function dragOver(page, paths) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const send = (type) => devtools.send("Input.dispatchDragEvent", { type, x: 100, y: 200, data });
  await send("dragEnter");
  await send("dragOver");
  return () => send("drop");
}

/** Drops files and folders, and returns once the page has taken them. */
export async function startDrop(page, paths) {
  await page.evaluate(() => {
    window.dropped = new Promise((resolve) => addEventListener("drop", () => resolve(), { once: true }));
  });
  const letGo = await dragOver(page, paths);
  await letGo();
  await page.evaluate(() => window.dropped);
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
