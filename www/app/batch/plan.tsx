import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Format } from "pulselab";
import type { Matching } from "../files/match.js";
import type { Settings } from "../state/settings.js";
import { optionsOf, Select } from "../ui/fields.js";

export const batchJob = signal<keyof Settings>("segment");
export const matching = signal<Matching>("ending");
/** Whether every image takes the tuning of the one that is open in Segment. */
export const sharesTuning = signal(false);
export const extras = { overlay: signal(true), labels: signal(false) };
export const fusedFormat = signal<Format>("png");

const MATCHINGS: Record<Matching, string> = {
  folder: "Sub-folder",
  ending: "Start of the name",
  start: "End of the name",
  name: "Same name, any folder",
  file: "Pages of each file",
};

export const MatchingPicker = (): JSX.Element => (
  <Select
    label="Match by"
    value={matching.value}
    options={optionsOf(MATCHINGS)}
    onChange={(next) => (matching.value = next)}
  />
);
