// The licences of all the code of others that the package and the page contain.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { askCargo, TARGET } from "./toolchain.js";

/** The npm packages that are bundled, with all that they depend on. The service worker is Workbox's. */
const BUNDLED = ["@preact/signals", "fflate", "libheif-js", "preact", "workbox-expiration", "workbox-precaching"];

const PREFACE = `pulselab is under the MIT licence. It contains the software below, each under its own licence.

HEIC files are read by libheif and libde265 (copyright struktur AG and Dirk Farin), under the GNU LGPL,
version 3. They are the separate files libheif.js and libheif.wasm, which you may replace with your own
build. libheif.wasm is unchanged from the libheif-js package, and libheif.js is wrapped as an ES module.
Sources: https://github.com/strukturag/libheif, https://github.com/strukturag/libde265 and
https://github.com/catdad-experiments/libheif-emscripten.

This software is based in part on the work of the Independent JPEG Group.`;

/** @typedef {{ name: string, version: string, license: string, folders: string[] }} Component */

/** @returns {Component[]} */
function crates() {
  const flags = ["--locked", "--workspace", "--exclude", "bindgen", "--all-features", "--target", TARGET];
  const tree = askCargo(["tree", ...flags, "--edges", "normal,no-proc-macro", "--prefix", "none"]);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ packages: (Component & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(
    askCargo(["metadata", "--locked", "--all-features", "--format-version", "1", "--filter-platform", TARGET]),
  );
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folders: [dirname(crate.manifest_path)] }));
}

/** @returns {Component[]} */
function npmPackages() {
  const names = new Set(BUNDLED);
  const components = [];
  for (const name of names) {
    const folder = join("node_modules", name);
    const { version, license, dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    for (const dependency of Object.keys(dependencies)) if (!dependency.startsWith("@types/")) names.add(dependency);
    const folders = name === "libheif-js" ? [folder, join(folder, "libheif-wasm")] : [folder];
    components.push({ name, version, license, folders });
  }
  return components;
}

/** @param {string} folder */
const licenceTexts = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice|unlicense)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").replaceAll("\r", "").trim());

/** A list of the components, then each distinct licence text once. */
export function notices() {
  const components = [...crates(), ...npmPackages()];
  /** @type {Map<string, Set<string>>} */
  const users = new Map();
  for (const { name, folders } of components) {
    for (const text of folders.flatMap(licenceTexts)) users.set(text, (users.get(text) ?? new Set()).add(name));
  }
  const list = components.map(({ name, version, license }) => `${name} ${version}: ${license}`).join("\n");
  const texts = [...users].map(([text, names]) => `${"=".repeat(80)}\n${[...names].join(", ")}\n\n${text}`);
  return [PREFACE, list, ...texts].join("\n\n") + "\n";
}
