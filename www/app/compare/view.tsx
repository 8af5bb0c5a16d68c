import type { JSX } from "preact";
import { view } from "../state/library.js";
import { Choice, optionsOf } from "../ui/fields.js";
import { FusionStudy } from "./fusion.js";
import { OptimiserStudy } from "./optimiser.js";
import { SegmentationStudy } from "./segmentation.js";

export function CompareView(): JSX.Element {
  return (
    <div class="sheet stack">
      <div class="row spread">
        <h1>Compare methods</h1>
        <Choice
          bare
          label="What to compare"
          value={view.value}
          options={optionsOf({ "compare-segment": "Segmentation", "compare-fuse": "Fusion", optimiser: "Optimisers" })}
          onChange={(next) => (view.value = next)}
        />
      </div>
      {view.value === "compare-segment" && <SegmentationStudy />}
      {view.value === "compare-fuse" && <FusionStudy />}
      {view.value === "optimiser" && <OptimiserStudy />}
    </div>
  );
}
