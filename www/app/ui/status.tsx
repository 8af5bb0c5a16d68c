import type { ComponentChildren, JSX } from "preact";
import type { Stage } from "pulselab";
import type { Job } from "../state/job.js";
import { useWaited } from "../state/patience.js";
import { Button } from "./buttons.js";

export const STAGES: Record<Stage, string> = {
  reading: "Reading",
  analysing: "Aligning and comparing",
  fusing: "Fusing",
  tuning: "Tuning the network",
  segmenting: "Outlining",
  measuring: "Measuring",
};

function Running({ job }: { job: Job<unknown> }): JSX.Element | null {
  if (!useWaited()) return null;
  const progress = job.progress.value;
  const stage = progress ? STAGES[progress.stage] : "Working";
  return (
    <div class="status floating">
      <div>
        <span role="status">{stage}…</span>
        <progress aria-label={stage} max={progress?.total || 1} value={progress?.done ?? 0} />
      </div>
      <Button onClick={() => job.cancel()}>Cancel</Button>
    </div>
  );
}

/** A job's stage and progress, or why it has no result. `children` are ways to put a failure right. */
export function Status({ job, children }: { job: Job<unknown>; children?: ComponentChildren }): JSX.Element | null {
  const retry = <Button onClick={() => job.retry()}>Run again</Button>;
  if (job.running.value) return <Running job={job} />;
  if (job.error.value) {
    return (
      <div key="failed" class="status floating failed">
        <p role="alert">{job.error.value.message}</p>
        {children || retry}
      </div>
    );
  }
  return job.cancelled.value ? (
    <div key="cancelled" class="status floating">
      <p role="status">Cancelled.</p>
      {retry}
    </div>
  ) : null;
}
