import { fuse, type Raster, segment } from "pulselab";

export async function maskOf(files: Blob[]): Promise<Raster> {
  const { image } = await fuse(files, { preset: "focus", signal: AbortSignal.timeout(1000) });
  // @ts-expect-error The options are typed, so a wrong preset does not compile.
  await segment(image, { preset: "focus" });
  return (await segment(image, { seed: 2 })).mask;
}
