import type { JSX } from "preact";
import type { NetworkConstants, NetworkProfile, PaperFusionOptions } from "pulselab";
import { change, defaults, settings } from "../state/settings.js";
import { Constants } from "../ui/constants.js";
import { NumberField, optionsOf, Select, Toggle } from "../ui/fields.js";
import { RULES, TRANSFORMS } from "./names.js";

const NETWORK: Record<keyof NetworkConstants, string> = {
  linkDecay: "Link decay α_L",
  linkStrength: "Link strength β",
  linkGain: "Link gain V_L",
  cornerWeight: "Corner weight of W",
  thresholdDecay: "Threshold decay α_θ",
  thresholdGain: "Threshold gain V_θ",
  steps: "Iterations N",
};

const set = (paper: PaperFusionOptions): void => change({ fuse: { paper } });

function Levels({ levels }: { levels?: number[] }): JSX.Element {
  return (
    <label class="field">
      <span>
        Levels <small>coarse to fine</small>
      </span>
      <input
        key={String(levels)}
        type="text"
        placeholder="usual"
        pattern="\s*(\d+[,\s]*)*"
        title="Whole numbers with commas between, such as 0, 1, 3, 4, 4. A depth d gives 2^d directions."
        defaultValue={levels?.join(", ")}
        onChange={({ currentTarget: input }) =>
          input.reportValidity() && set({ levels: input.value.match(/\d+/g)?.map(Number) })
        }
      />
    </label>
  );
}

/** The constants of Qu et al., under the paper's own symbols. */
export function PaperSettings(): JSX.Element {
  const { transform, rule, paper } = settings.value.fuse;
  const profiles = defaults.value!.fuse;
  const { network = "reference" } = paper;
  const constants = typeof network === "string" ? profiles[network] : { ...profiles.reference, ...network };
  return (
    <>
      <Select
        label="Transform"
        value={transform}
        options={optionsOf(TRANSFORMS)}
        onChange={(transform) => change({ fuse: { transform } })}
      />
      <Select label="Rule" value={rule} options={optionsOf(RULES)} onChange={(rule) => change({ fuse: { rule } })} />
      <Levels levels={paper.levels ?? undefined} />
      {transform === "nsct" && (
        <>
          <Select
            label="Pyramid"
            value={paper.pyramid}
            options={optionsOf({ "9-7": "9-7", maxflat: "maxflat" })}
            onChange={(pyramid) => set({ pyramid })}
          />
          <Select
            label="Directions"
            value={paper.directional}
            options={optionsOf({ pkva: "pkva", dmaxflat7: "dmaxflat7" })}
            onChange={(directional) => set({ directional })}
          />
        </>
      )}
      <NumberField label="SF window" unit="px" value={paper.window} onChange={(window) => set({ window })} />
      <Toggle
        label="Eq. 1 exactly as printed"
        value={paper.literal ?? false}
        onChange={(literal) => set({ literal })}
      />
      <Select<NetworkProfile | "own">
        label="Constants"
        value={typeof network === "string" ? network : "own"}
        options={optionsOf({ reference: "Reference", printed: "As printed", own: "Your own" })}
        onChange={(name) => set({ network: name === "own" ? constants : name })}
      />
      <Constants
        labels={NETWORK}
        values={constants}
        onChange={(changes) => set({ network: { ...constants, ...changes } })}
      />
    </>
  );
}
