// Every way to fuse and to segment, as options.

export const FUSION_PRESETS = ["auto", "focus", "multimodal", "paper"].map((preset) => ({ preset }));
export const COMPARED_FUSIONS = [
  ...["dwt", "atrous", "sidwt", "contourlet"].map((transform) => ({ preset: "paper", transform })),
  ...["coef-pcnn", "sf-max", "coef-max"].map((rule) => ({ preset: "paper", rule })),
];

export const SEGMENTATION_PRESETS = ["auto", "object", "paper"].map((preset) => ({ preset }));
export const COMPARED_SEGMENTATIONS = [
  "otsu",
  "max-entropy",
  "cross-entropy",
  "watershed",
  "region-consistency",
  "sauvola",
  "pcnn",
  "pso-pcnn",
].map((preset) => ({ preset }));

export const nameOf = ({ preset, transform, rule }) => transform ?? rule ?? preset;
