// What a consumer does with the package, in Node and in a browser alike.
import { decode, encode, fuse, segment } from "pulselab";

/** @param {Uint8Array[]} files A PNG, then files for the decoders that load on demand. */
export async function use([png, ...others]) {
  const { image } = await fuse([png, png]);
  const { mask, count } = await segment(await encode(image, { format: "tiff" }));
  const widths = [];
  for (const file of others) widths.push((await decode(file))[0].width);
  return { size: [mask.width, mask.height], count, widths };
}
