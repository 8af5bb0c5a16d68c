// Times one case through the API, in a process of its own so that its peak memory is its own.
// Usage: node benches/measure.js '{ "name", "workers", "warmUp": [paths], "paths": [paths] }'
import { readFileSync } from "node:fs";
import { setConcurrency } from "pulselab";
import { CASES } from "./cases.js";
import { bestOf } from "./repeat.js";

const { name, workers, warmUp, paths } = JSON.parse(process.argv[2]);
const { api, isCold, isKept } = CASES.find((one) => one.name === name);
setConcurrency(workers);

/** On Linux, maxRSS starts at the parent's peak. */
function peakKib() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}

const prepare = (paths) => api(paths.map((path) => readFileSync(path)));

async function best(paths) {
  let work, mib;
  const once = async (run) => {
    if (!work || isKept) work = await prepare(paths);
    const start = performance.now();
    await work(run);
    const ms = performance.now() - start;
    // Later runs would add the results that the garbage collector has not yet freed.
    mib ??= peakKib() / 1024;
    return { ms };
  };
  const { ms } = await (isCold ? once(0) : bestOf(once));
  return { ms, mib };
}

if (!isCold) await (await prepare(warmUp))(0);
console.log(JSON.stringify(await best(paths)));
