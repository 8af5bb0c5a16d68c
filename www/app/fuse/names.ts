import type { FusePreset, FusionRule, TransformKind } from "pulselab";

export const PRESETS: Record<FusePreset, string> = {
  auto: "Automatic",
  focus: "Focus stack",
  multimodal: "Two sensors",
  paper: "Paper’s method",
};

export const TRANSFORMS: Record<TransformKind, string> = {
  nsct: "NSCT",
  dwt: "DWT",
  atrous: "À trous",
  sidwt: "SIDWT",
  contourlet: "Contourlet",
};

export const RULES: Record<FusionRule, string> = {
  "sf-pcnn": "SF-PCNN",
  "coef-pcnn": "Coef-PCNN",
  "sf-max": "SF-max",
  "coef-max": "Coef-max",
};
