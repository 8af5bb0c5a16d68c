// Which format a result is saved in.
import type { ExportLayer, Format, Layout } from "pulselab";

export const EXTENSIONS: Record<Format, string> = { png: "png", tiff: "tif", jpeg: "jpg" };

/** Whether PNG holds such samples without loss. */
export const fitsPng = ({ sampleType }: Layout): boolean => sampleType === "u8" || sampleType === "u16";

/** Only TIFF holds several slices, and any number of labels. */
export const formatOf = (layer: ExportLayer, slices: number): Format =>
  slices > 1 || layer === "labels" ? "tiff" : "png";
