import { computed, effect, type Signal, signal, untracked } from "@preact/signals";
import { toCsv } from "pulselab";
import { Archive, forSpreadsheets } from "../files/save.js";
import { Job } from "../state/job.js";
import { isStray, items, library, view } from "../state/library.js";
import { modelOf } from "../state/model.js";
import { paced } from "../state/patience.js";
import { settingsFile } from "../state/settings-file.js";
import { percent } from "../ui/format.js";
import { STAGES } from "../ui/status.js";
import { type Done, makePlan } from "./tasks.js";

/** While a task runs, what it is doing. */
export type Outcome = Done | Error | string | undefined;

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

/** A run over all the files. Its zip lasts until something changes that it depends on. */
export class Batch {
  readonly job = new Job<Blob>();
  readonly plan = signal(makePlan());
  /** One for each task of the plan. */
  readonly outcomes = computed(() => this.plan.value.tasks.map((): Signal<Outcome> => signal()));
  readonly finished = signal(0);
  readonly refused = library.value.refused.filter((one) => !isStray(one));
  readonly close: () => void;

  constructor() {
    const stop = effect(() => {
      if (view.value !== "batch" || this.job.running.value) return;
      const plan = makePlan();
      untracked(() => {
        if (JSON.stringify(plan.inputs) === JSON.stringify(this.plan.value.inputs)) return;
        this.job.clear();
        this.plan.value = plan;
      });
    });
    this.close = () => {
      stop();
      this.job.clear();
    };
  }

  start(): void {
    this.job.request(({ signal }) => this.#run(signal));
  }

  async #run(signal: AbortSignal): Promise<Blob> {
    const { tasks, lanes, columns } = this.plan.value;
    const outcomes = this.outcomes.value;
    const settings = settingsFile();
    const archive = new Archive();
    for (const outcome of outcomes) outcome.value = undefined;
    this.finished.value = 0;

    const queue = tasks.entries();
    const lane = async (): Promise<void> => {
      for (const [index, task] of queue) {
        outcomes[index].value = "Working…";
        const reports = paced(({ stage, done, total }) => {
          outcomes[index].value = `${STAGES[stage]}, ${percent(done / (total || 1))}…`;
        });
        const outcome = await task.run(archive, { signal, onProgress: reports.add }).catch((error: Error) => error);
        reports.stop();
        outcomes[index].value = signal.aborted ? undefined : outcome;
        signal.throwIfAborted();
        this.finished.value++;
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));

    const rows = [
      ...tasks.map(({ name }, index) => ({ name, outcome: outcomes[index].value as Done | Error })),
      ...this.refused.map(({ path, error }) => ({ name: path, outcome: error })),
    ];
    const lines = rows.map(({ name, outcome }) =>
      outcome instanceof Error ? [name, ...columns.map(() => ""), outcome.message] : [name, ...outcome.cells, ""],
    );
    await archive.add(
      "summary",
      "csv",
      utf8(forSpreadsheets(await toCsv([["name", ...columns, "problem"], ...lines]))),
    );
    const tables = rows.flatMap(({ outcome }) =>
      outcome instanceof Error || !outcome.objects ? [] : [outcome.objects],
    );
    const joined = tables.map((csv, index) => (index ? csv.slice(csv.indexOf("\n") + 1) : forSpreadsheets(csv)));
    if (tables.length) await archive.add("objects", "csv", new Uint8Array(await new Blob(joined).arrayBuffer()));
    await archive.add("settings", "json", utf8(settings));
    return archive.finish();
  }
}

export const currentBatch = modelOf(items, () => new Batch());
