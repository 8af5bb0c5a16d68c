import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A small bitmap that has already been drawn. */
export function Thumbnail({ bitmap }: { bitmap?: ImageBitmap }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (bitmap) canvas.current!.getContext("2d")!.drawImage(bitmap, 0, 0);
  }, [bitmap]);
  return <canvas class="thumbnail" ref={canvas} width={bitmap?.width} height={bitmap?.height} aria-hidden="true" />;
}
