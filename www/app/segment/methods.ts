import type { SegmentPreset } from "pulselab";

export const METHODS: Record<SegmentPreset, string> = {
  auto: "All objects",
  object: "One marked object",
  paper: "Paper’s method",
  otsu: "Otsu",
  "max-entropy": "Maximum entropy",
  "cross-entropy": "Cross entropy",
  watershed: "Watershed",
  "region-consistency": "Region consistency",
  sauvola: "Sauvola",
  pcnn: "Hand-set PCNN",
  "pso-pcnn": "PSO-PCNN",
};

/** The names of the parameters that methods choose, where the engine's own are not plain words. */
export const PARAMETERS: Record<string, string | undefined> = {
  backgroundRadius: "background radius",
  darkMarkers: "dark markers",
  brightMarkers: "bright markers",
  localGain: "local gain γ",
  beta: "link strength β",
  vL: "link gain V_L",
  aE: "threshold decay a_E",
  vE: "threshold gain V_E",
};

/** Whether a search tunes the paper's network for entropy. */
export const isTunedForEntropy = (preset: SegmentPreset): boolean => preset === "paper" || preset === "pso-pcnn";

export const usesPaperNetwork = (preset: SegmentPreset): boolean => isTunedForEntropy(preset) || preset === "pcnn";
