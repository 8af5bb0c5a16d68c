/** Where the decoders' files are. Written out in full, so that a consumer's bundler copies them. */
export const decoderUrls = () => ({
  dicom: new URL("./pulselab-dicom.wasm", import.meta.url).href,
  extras: new URL("./pulselab-extras.wasm", import.meta.url).href,
  heifScript: new URL("./libheif.js", import.meta.url).href,
  heifModule: new URL("./libheif.wasm", import.meta.url).href,
});

export type DecoderUrls = ReturnType<typeof decoderUrls>;
