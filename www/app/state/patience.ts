// Signs that work is under way. Drawing them takes the cores that do the work, so they are sparing.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Progress } from "pulselab";

/** Work that ends sooner needs no sign. */
const BRIEF_MS = 600;
const REPORT_MS = 250;

/** Whether the component has been there for a while. */
export function useWaited(ms = BRIEF_MS): boolean {
  const waited = useSignal(false);
  useEffect(() => {
    const timer = setTimeout(() => (waited.value = true), ms);
    return () => clearTimeout(timer);
  }, [ms]);
  return waited.value;
}

/** Passes on the latest of many reports a few times a second, until it is stopped. */
export function paced(show: (progress: Progress) => void): { add(progress: Progress): void; stop(): void } {
  let latest: Progress | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    add(progress) {
      // The last preview stays through the stages that have none.
      latest = { ...progress, preview: progress.preview ?? latest?.preview };
      timer ??= setTimeout(() => {
        timer = undefined;
        show(latest!);
      }, REPORT_MS);
    },
    stop: () => clearTimeout(timer),
  };
}
