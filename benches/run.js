// The benchmark. It prints a Markdown table for each size.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CASES } from "./cases.js";
import { input, SIZES } from "./inputs.js";
import { openBrowser } from "./page.js";

const USAGE = `npm run bench -- [FEATURE...] [--sizes 0.25,3,12,24] [--only api|page]
A FEATURE is part of a name, such as "decode" or "fuse focus".`;

const WORKERS = 2;
/** Slower work is not run again on one worker, which keeps the whole benchmark short. */
const ONE_WORKER_MS = 2000;
const ENFUSE = "--exposure-weight=0 --saturation-weight=0 --contrast-weight=1 --hard-mask --compression=none";
const COLUMNS = [
  "Feature",
  "API, ms",
  "ms per MP",
  "Peak MiB",
  "Gain from 2 workers",
  "Page, ms",
  "Page / API",
  "Longest page task, ms",
  "enfuse, ms",
];

const { values: options, positionals: features } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: "string" }, only: { type: "string" }, help: { type: "boolean" } },
});
const sizes = options.sizes?.split(",").map(Number) ?? [...SIZES.keys()];
const chosen = CASES.filter(({ name }) => !features.length || features.some((part) => name.includes(part)));
if (
  options.help ||
  !chosen.length ||
  !sizes.every((size) => SIZES.has(size)) ||
  !/^(api|page)$/.test(options.only ?? "api")
) {
  console.log(`${USAGE}\n\n${CASES.map(({ name }) => name).join("\n")}`);
  process.exit(options.help ? 0 : 1);
}

const folder = mkdtempSync(join(tmpdir(), "pulselab-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

async function inputs(size, names) {
  const paths = [];
  for (const name of names) paths.push(await input(folder, size, name));
  return paths;
}

function throughApi(request) {
  const script = fileURLToPath(new URL("measure.js", import.meta.url));
  const { status, stdout } = spawnSync(process.execPath, [script, JSON.stringify(request)], { stdio: [0, "pipe", 2] });
  if (status !== 0) throw new Error(`${request.name} failed`);
  return JSON.parse(stdout);
}

/** Its time on the same frames, which it does not align. Nothing if it is not installed. */
function enfuseMs(paths) {
  const start = performance.now();
  const { status } = spawnSync("enfuse", [...ENFUSE.split(" "), "-o", join(folder, "enfuse.tif"), ...paths]);
  return status === 0 ? performance.now() - start : undefined;
}

const whole = (value) => (Number.isFinite(value) ? value.toFixed(value < 10 ? 1 : 0) : "");
const ratio = (a, b) => (a && b ? (a / b).toFixed(2) : "");
const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

async function measure({ name, files, api, page, isParallel, hasPeer }, size, browser) {
  const [paths, warmUp] = [await inputs(size, files), await inputs(0.25, files)];
  if (paths.includes(undefined)) return printRow([`${name} (needs ImageMagick)`]);
  const request = { name, paths, warmUp, workers: WORKERS };
  const two = api && options.only !== "page" ? throughApi(request) : {};
  const one = isParallel && two.ms < ONE_WORKER_MS ? throughApi({ ...request, workers: 1 }) : {};
  const shown = page && browser ? await browser.measure(page, paths, warmUp) : {};
  const [width, height] = SIZES.get(size);
  printRow([
    name,
    whole(two.ms),
    whole((two.ms * 1e6) / (width * height)),
    whole(two.mib),
    ratio(one.ms, two.ms),
    whole(shown.ms),
    ratio(shown.ms, two.ms),
    shown.longestTask === 0 ? "under 50" : whole(shown.longestTask),
    whole(hasPeer && two.ms ? enfuseMs(paths) : undefined),
  ]);
}

const browser = options.only === "api" ? undefined : await openBrowser();
try {
  const programs = [`Node ${process.versions.node}`, ...(browser ? [`Chromium ${browser.version}`] : [])];
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores; ${programs.join(", ")}`);
  for (const size of sizes) {
    console.log(`\n### ${size} MP (${SIZES.get(size).join(" x ")})\n`);
    printRow(COLUMNS);
    printRow(COLUMNS.map((_, index) => (index ? "--:" : "---")));
    for (const one of chosen.filter(({ largest = Infinity }) => size <= largest)) {
      await measure(one, size, browser).catch((error) => {
        console.error(error);
        printRow([`${one.name} (failed)`]);
        process.exitCode = 1;
      });
    }
  }
} finally {
  await browser?.close();
}
