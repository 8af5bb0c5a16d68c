import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { download } from "../files/save.js";
import type { Edits } from "../state/edits.js";
import type { Job } from "../state/job.js";
import { Button } from "./buttons.js";

export interface Offer<T> {
  label: string;
  name: string;
  make(result: T): Promise<Uint8Array | string>;
}

interface Props<T> {
  job: Job<T>;
  offers: Offer<NonNullable<T>>[];
  edits: Pick<Edits<object>, "markSaved">;
}

/** A list of what can be saved, and the one button that saves it. */
export function Downloads<T>({ job, offers, edits }: Props<T>): JSX.Element {
  const label = useSignal<string>();
  const offer = offers.find((one) => one.label === label.value) ?? offers[0];
  async function save(): Promise<void> {
    const result = await job.settled();
    if (!result) return;
    await download(offer.name, await offer.make(result));
    // Only an image records the strokes, and more may have been drawn meanwhile.
    if (!offer.name.endsWith(".csv") && result === job.result.value && !job.running.value) edits.markSaved();
  }
  return (
    <>
      <select
        aria-label="What to download"
        value={offer.label}
        onChange={(event) => (label.value = event.currentTarget.value)}
      >
        {offers.map((one) => (
          <option key={one.label}>{one.label}</option>
        ))}
      </select>
      <Button look="primary" icon="download" disabled={!job.result.value} onClick={save}>
        Download
      </Button>
    </>
  );
}
