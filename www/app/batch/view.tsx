import { batch, type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { isFusable } from "../files/match.js";
import { download } from "../files/save.js";
import { MethodPicker } from "../fuse/panel.js";
import { Empty } from "../home/pickers.js";
import { CleanupSection, ScaleSection } from "../segment/measuring.js";
import { METHODS } from "../segment/methods.js";
import { retune } from "../segment/model.js";
import { markAllSaved } from "../state/edits.js";
import { framesIn, items, pickOut, segmentSources, view } from "../state/library.js";
import { change, settings } from "../state/settings.js";
import { Button } from "../ui/buttons.js";
import { Choice, optionsOf, Select, Toggle } from "../ui/fields.js";
import { counted } from "../ui/format.js";
import { Keeping, Reset } from "../ui/keeping.js";
import { type Batch, currentBatch, type Outcome } from "./model.js";
import { batchJob, MatchingPicker } from "./plan.js";
import { NO_MATCH, type Task } from "./tasks.js";

/** More rows than this are listed only when asked for, or when they fail. */
const FIRST_ROWS = 100;

export function BatchView(): JSX.Element {
  if (items.value.length) return <Running model={currentBatch.value} />;
  return (
    <Empty title="Drop a folder to run a batch">
      Segment every image in it, or fuse its pairs and stacks. The results come as one zip.
    </Empty>
  );
}

function Running({ model }: { model: Batch }): JSX.Element {
  const { job } = model;
  const { tasks } = model.plan.value;
  const outcomes = model.outcomes.value;
  const isFusing = batchJob.value === "fuse";
  const showsAll = useSignal(false);
  const zip = job.result.value;
  const failed = model.refused.length + (zip ? outcomes.filter(({ value }) => value instanceof Error).length : 0);
  const work = counted(isFusing ? tasks.filter(isFusable).length : tasks.length, isFusing ? "group" : "image");

  function save(): void {
    void download("pulselab-batch.zip", zip!);
    markAllSaved();
  }

  return (
    <div class="workspace batch">
      <div class="list scroller">
        <div class="sheet stack">
          <div role="status">
            <h1>
              {work} to {isFusing ? "fuse" : "segment"}
            </h1>
            <p class="hint">
              {zip ? "Finished. " : ""}
              {failed ? `${failed} could not be done. ` : ""}
              Click a name to see it, or to adjust it by itself.
            </p>
          </div>
          <div class="card">
            <table aria-label="Batch">
              <thead>
                <tr>
                  <th scope="col">{isFusing ? "Group" : "Image"}</th>
                  <th scope="col" class="words">
                    {isFusing ? "Files" : "Size"}
                  </th>
                  <th scope="col" class="words">
                    Result
                  </th>
                </tr>
              </thead>
              <tbody>
                {model.refused.map(({ path, error }, index) => (
                  <tr key={`refused ${index}`}>
                    <th scope="row" class="words">
                      {path}
                    </th>
                    <td />
                    <td class="words problem">{error.message}</td>
                  </tr>
                ))}
                {tasks.map(
                  (task, index) =>
                    (index < FIRST_ROWS || showsAll.value || outcomes[index].peek() instanceof Error) && (
                      <Row key={index} task={task} outcome={outcomes[index]} isFusing={isFusing} />
                    ),
                )}
              </tbody>
            </table>
          </div>
          {tasks.length > FIRST_ROWS && !showsAll.value && (
            <Button onClick={() => (showsAll.value = true)}>List all {tasks.length}</Button>
          )}
        </div>
      </div>
      <section class="panel" aria-label="Batch settings">
        <div>
          <fieldset disabled={job.running.value}>
            <div class="basics stack">
              <Choice
                bare
                label="Batch job"
                value={batchJob.value}
                options={optionsOf({ segment: "Segment each", fuse: "Fuse groups" })}
                onChange={(next) => (batchJob.value = next)}
              />
              {isFusing ? <FuseSettings /> : <SegmentSettings />}
              <Reset tool={batchJob.value} />
              {job.error.value && (
                <p class="problem" role="alert">
                  {job.error.value.message}
                </p>
              )}
            </div>
            {!isFusing && <CleanupSection />}
            {!isFusing && <ScaleSection isStack={framesIn(items.value).length > items.value.length} />}
            <Keeping />
          </fieldset>
        </div>
        <footer>
          {job.running.value && <Progress model={model} />}
          {job.running.value ? (
            <Button onClick={() => job.cancel()}>Cancel</Button>
          ) : zip ? (
            <Button look="primary" icon="download" onClick={save}>
              Download the zip
            </Button>
          ) : (
            <Button
              look="primary"
              icon="play"
              disabled={isFusing && !tasks.some(isFusable)}
              onClick={() => model.start()}
            >
              {isFusing ? "Fuse" : "Segment"} {work}
            </Button>
          )}
        </footer>
      </section>
    </div>
  );
}

function Progress({ model }: { model: Batch }): JSX.Element {
  const total = model.plan.value.tasks.length;
  return (
    <label class="tally">
      {model.finished.value} of {total}
      <progress max={total} value={model.finished.value} />
    </label>
  );
}

function SegmentSettings(): JSX.Element {
  const { preset, polarity } = settings.value.segment;
  const { object: _needsStrokes, ...methods } = METHODS;
  return (
    <>
      <Select
        label="Find"
        value={preset}
        options={optionsOf(preset === "object" ? METHODS : methods)}
        onChange={(preset) => retune({ preset })}
      />
      <Select
        label="Objects are"
        value={polarity}
        options={optionsOf({ auto: "Found automatically", bright: "Bright", dark: "Dark" })}
        onChange={(polarity) => retune({ polarity })}
      />
      <Select
        label="Tuning"
        value={settings.value.batch.sharedTuning}
        options={[
          [false, "Each image its own"],
          [true, "The same for all"],
        ]}
        onChange={(sharedTuning) => change({ batch: { sharedTuning } })}
      />
      {settings.value.batch.sharedTuning && (
        <p class="hint">
          Every image takes the tuning and the region of {segmentSources.value[0].path}, the one open in Segment.
        </p>
      )}
      <Toggle
        label="Save overlays"
        value={settings.value.batch.overlay}
        onChange={(overlay) => change({ batch: { overlay } })}
      />
      <Toggle
        label="Save label images"
        value={settings.value.batch.labels}
        onChange={(labels) => change({ batch: { labels } })}
      />
    </>
  );
}

function FuseSettings(): JSX.Element {
  return (
    <>
      <MatchingPicker />
      <MethodPicker />
      <Select
        label="Save as"
        value={settings.value.batch.fusedFormat}
        options={optionsOf({ png: "PNG", tiff: "TIFF", jpeg: "JPEG" })}
        onChange={(fusedFormat) => change({ batch: { fusedFormat } })}
      />
    </>
  );
}

/** A long stack is given by its ends. */
function membersOf({ items: members }: Task): string {
  const paths = members.map(({ path }) => path);
  return paths.length > 4 ? `${paths[0]} … ${paths.at(-1)} (${paths.length} files)` : paths.join(", ");
}

function Row({
  task,
  outcome: { value: outcome },
  isFusing,
}: {
  task: Task;
  outcome: Signal<Outcome>;
  isFusing: boolean;
}): JSX.Element {
  const frames = framesIn(task.items);
  const { width, height } = frames[0].layout;
  const isAlone = isFusing && !isFusable(task);
  function openIt(): void {
    batch(() => {
      pickOut(isFusing ? { group: task.items } : { image: task.items[0], series: false });
      view.value = isFusing ? "fuse" : "segment";
    });
  }
  return (
    <tr>
      <th scope="row" class="words">
        {isAlone ? (
          task.name
        ) : (
          <button type="button" class="link" onClick={openIt}>
            {task.name}
          </button>
        )}
      </th>
      <td class="words hint">
        {isFusing ? membersOf(task) : `${width} × ${height}${frames.length > 1 ? `, ${frames.length} slices` : ""}`}
      </td>
      <td class={outcome instanceof Error || isAlone ? "words problem" : "words"}>
        {isAlone
          ? NO_MATCH
          : outcome instanceof Error
            ? outcome.message
            : typeof outcome === "string"
              ? outcome
              : (outcome?.text ?? "–")}
      </td>
    </tr>
  );
}
