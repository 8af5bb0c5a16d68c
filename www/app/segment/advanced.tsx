// The methods' constants, under the paper's own symbols.
import type { JSX } from "preact";
import { type Network, randomSeed } from "pulselab";
import { change, settings } from "../state/settings.js";
import { Button } from "../ui/buttons.js";
import { Constants } from "../ui/constants.js";
import { NumberField, optionsOf, Select, Slider, Toggle } from "../ui/fields.js";
import { isTunedForEntropy, usesPaperNetwork } from "./methods.js";
import { retune } from "./model.js";

const FULL_MODEL = { vF: "Feeding gain V_F", aF: "Feeding decay a_F", aL: "Link decay a_L" };
const IMMUNE = {
  population: "Antibodies N",
  generations: "Generations",
  clones: "Clones of each",
  memory: "Memory share",
  crossover: "Crossover P_c",
  mutation: "Mutation P_b",
  similarity: "Similarity θ",
  replaced: "Replaced share d₁, d₂",
};
const SWARM = {
  population: "Particles",
  generations: "Steps of the swarm",
  inertia: "Inertia w",
  attraction: "Attraction c₁, c₂",
};
const HAND_SET: [name: "beta" | "vL" | "aE" | "vE", label: string, max: number, step: number][] = [
  ["beta", "Link strength β", 2, 0.01],
  ["vL", "Link gain V_L", 2, 0.01],
  ["aE", "Threshold decay a_E", 1, 0.005],
  ["vE", "Threshold gain V_E", 100, 0.1],
];

/** These keep the iteration that is on show, so that their effect on it can be seen. */
export function HandSetSliders(): JSX.Element {
  const { network } = settings.value.segment;
  return (
    <>
      {HAND_SET.map(([name, label, max, step]) => (
        <Slider
          key={name}
          {...{ label, step }}
          min={0}
          max={Math.max(max, network[name])}
          value={network[name]}
          onChange={(value) => change({ segment: { network: { [name]: value } } })}
        />
      ))}
    </>
  );
}

export const ImmuneConstants = (): JSX.Element => (
  <Constants labels={IMMUNE} values={settings.value.segment.immune} onChange={(immune) => retune({ immune })} />
);

export const SwarmConstants = (): JSX.Element => (
  <Constants labels={SWARM} values={settings.value.segment.swarm} onChange={(swarm) => retune({ swarm })} />
);

export function Advanced(): JSX.Element {
  const { preset, seed, auto, network, immune, sauvola, targetEntropy } = settings.value.segment;
  const setNetwork = (network: Network): void => retune({ network });
  const isSeeded = preset === "auto" || isTunedForEntropy(preset);
  if (!isSeeded && preset !== "pcnn" && preset !== "sauvola")
    return <p class="hint">This method has no constants to set.</p>;
  return (
    <>
      {preset === "auto" && (
        <>
          <Toggle
            label="Even out the stimulus S"
            value={auto.stimulus}
            onChange={(stimulus) => retune({ auto: { stimulus } })}
          />
          <Toggle
            label="Link neighbours, β"
            value={auto.linking}
            onChange={(linking) => retune({ auto: { linking } })}
          />
          <Toggle
            label="Tune by immune search"
            value={auto.search}
            onChange={(search) => retune({ auto: { search } })}
          />
        </>
      )}
      {usesPaperNetwork(preset) && (
        <>
          <Select
            label="Neuron"
            value={network.model}
            options={optionsOf({ simplified: "Simplified, eq. 6–10", full: "Full, eq. 1–5" })}
            onChange={(model) => setNetwork({ model })}
          />
          <Constants
            labels={{ iterations: "Iterations", ...(network.model === "full" && FULL_MODEL) }}
            values={network}
            onChange={setNetwork}
          />
        </>
      )}
      {preset === "paper" && (
        <>
          <ImmuneConstants />
          <Toggle
            label="Gradient step"
            value={immune.gradient}
            onChange={(gradient) => retune({ immune: { gradient } })}
          />
        </>
      )}
      {preset === "pso-pcnn" && <SwarmConstants />}
      {isTunedForEntropy(preset) && (
        <NumberField
          label="Stop at entropy H"
          value={targetEntropy}
          onChange={(targetEntropy) => retune({ targetEntropy })}
        />
      )}
      {preset === "sauvola" && (
        <Constants
          labels={{ radius: "Window radius", k: "Sensitivity k" }}
          values={sauvola}
          onChange={(sauvola) => retune({ sauvola })}
        />
      )}
      {isSeeded && (
        <>
          <NumberField label="Seed" value={seed} onChange={(seed) => retune({ seed })} />
          <Button onClick={async () => retune({ seed: await randomSeed() })}>New random seed</Button>
        </>
      )}
    </>
  );
}
