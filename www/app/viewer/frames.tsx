// The input files as they are, before there is a result to show.
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { type FrameInfo, openImages } from "pulselab";
import type { Job } from "../state/job.js";
import { useWaited } from "../state/patience.js";
import { samples } from "../ui/format.js";
import type { Camera } from "./camera.js";
import type { Picture } from "./picture.js";
import type { Layer } from "./scene.js";
import { Viewer } from "./viewer.js";

/** A run that ends sooner needs no preview, and should not share its cores with one. */
const PATIENCE_MS = 900;

interface Frame extends Picture {
  probe(x: number, y: number): Promise<string>;
}

/** The frames' pictures, from a worker that lasts as long as the component. */
export function useFrames(files: File[], frames: FrameInfo[]): Frame[] {
  const images = useMemo(() => openImages(files), [files]);
  useEffect(() => () => images.close(), [images]);
  return useMemo(
    () =>
      frames.map(({ layout }, frame) => ({
        ...layout,
        draw: (region) => images.view(frame, region),
        probe: (x, y) => images.pixel(frame, x, y).then(samples),
      })),
    [images, frames],
  );
}

/** Shows the work so far if the job reports it, and else one frame. */
export function Preview({
  files,
  frames,
  frame,
  job,
  camera,
}: {
  files: File[];
  frames: FrameInfo[];
  frame: number;
  job: Job<unknown>;
  camera: Camera;
}): JSX.Element {
  const picture = useFrames(files, frames)[frame];
  const waited = useWaited(PATIENCE_MS);
  const sketch = waited ? job.progress.value?.preview : undefined;
  const sketched = useMemo((): Layer | undefined => {
    if (!sketch) return undefined;
    const { width, height } = sketch;
    const matrix = new DOMMatrix().scale(picture.width / width, picture.height / height);
    return { name: "preview", picture: { width, height, draw: async () => sketch }, matrix };
  }, [sketch]);

  const layers = sketched ? [sketched] : waited || !job.running.value ? [{ name: "preview", picture }] : [];
  return (
    <Viewer
      label={frames[frame].name}
      size={picture}
      camera={camera}
      layers={layers}
      probe={sketch ? undefined : picture.probe}
    />
  );
}
