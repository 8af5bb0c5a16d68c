import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Matching } from "../files/match.js";
import type { Tool } from "../state/settings.js";
import { optionsOf, Select } from "../ui/fields.js";

export const batchJob = signal<Tool>("segment");
export const matching = signal<Matching>("ending");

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
