import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { drawing } from "./activity.js";
import type { Job } from "./job.js";
import { report } from "./notices.js";

/**
 * Something that a job's result is asked for, such as its metrics. The last answer stays until the
 * next is there. A result that is being replaced is not asked, since its worker would make it again.
 */
export function useAnswer<T, Answer>(
  job: Job<T>,
  ask: (result: NonNullable<T>) => Promise<Answer>,
  inputs: unknown[] = [],
): Answer | undefined {
  const answer = useSignal<Answer>();
  const result = job.result.value;
  const running = job.running.value;
  useLayoutEffect(() => {
    if (running || !result) return undefined;
    let wanted = true;
    void drawing.during(() =>
      ask(result).then(
        (value) => wanted && (answer.value = value),
        (error) => {
          if (!wanted) return;
          answer.value = undefined;
          report(error);
        },
      ),
    );
    return () => (wanted = false);
  }, [result, running, ...inputs]);
  return result ? answer.value : undefined;
}
