// Times one case through the API, in a process of its own so that its peak memory is its own.
// Usage: node benches/measure.js '{ "name", "workers", "warmUp": [paths], "paths": [paths] }'
import { readFileSync } from "node:fs";
import { setConcurrency } from "pulselab";
import { CASES } from "./cases.js";

/** Quick work is repeated within this time, and its best run counts. */
const REPEAT_MS = 250;
const MOST_RUNS = 5;

const { name, workers, warmUp, paths } = JSON.parse(process.argv[2]);
const { api, isCold, isKept } = CASES.find((one) => one.name === name);
setConcurrency(workers);

/** On Linux, maxRSS starts at the parent's peak. */
function peakKib() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}

async function best(paths) {
  const work = await api(paths.map((path) => readFileSync(path)));
  const times = [];
  for (const first = performance.now(); times.length < MOST_RUNS && performance.now() - first < REPEAT_MS;) {
    const start = performance.now();
    await work(times.length);
    times.push(performance.now() - start);
  }
  // Only a first run counts where the later ones find its work done.
  return isCold || isKept ? times[0] : Math.min(...times);
}

if (!isCold) await best(warmUp);
console.log(JSON.stringify({ ms: await best(paths), mib: peakKib() / 1024 }));
