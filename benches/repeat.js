const RUNS = 4;
/** No further run starts after this long. */
const REPEAT_MS = 4000;

/** Runs a measurement a few times, and gives the quickest. It is told the number of its run. */
export async function bestOf(measure) {
  const runs = [];
  for (const first = performance.now(); runs.length < RUNS && performance.now() - first < REPEAT_MS;) {
    runs.push(await measure(runs.length));
  }
  return runs.reduce((best, run) => (run.ms < best.ms ? run : best));
}
