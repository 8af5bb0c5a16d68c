import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * The program that an environment variable names, or else the first of `names` on the PATH.
 * @param {string} variable
 * @param {string[]} names
 */
export function findProgram(variable, names) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find((path) => existsSync(path));
}

export function launch() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  // On macOS and Windows, browsers are not on the PATH, but Playwright knows where Chrome is.
  return chromium.launch(executablePath ? { executablePath } : { channel: "chrome" });
}
