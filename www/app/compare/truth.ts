import { signal } from "@preact/signals";
import { inspect } from "pulselab";
import { framesIn, segmentSources, view } from "../state/library.js";
import { modelOf } from "../state/model.js";

/** The true mask of the image that is being segmented. */
export const truth = modelOf(segmentSources, () => ({ file: signal<File>(), close() {} }));

export const takesTruth = (files: number): boolean =>
  files === 1 && view.value === "compare-segment" && segmentSources.value.length > 0;

export async function setTruth(file: File): Promise<void> {
  const slot = truth.value.file;
  const shapes = [await inspect([file]), framesIn(segmentSources.value)].map(
    (frames) =>
      `${frames[0].layout.width} × ${frames[0].layout.height}${frames.length > 1 ? ` × ${frames.length}` : ""}`,
  );
  if (shapes[0] !== shapes[1]) {
    throw new Error(
      `${file.name} is ${shapes[0]}, but a true mask must be ${shapes[1]}, like the image. To compare on another image, use “Open images”.`,
    );
  }
  slot.value = file;
}
