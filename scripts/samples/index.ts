import { box, drawn } from "./canvas.js";
import { cells } from "./cells.js";
import { letter } from "./letter.js";
import { meadow } from "./meadow.js";
import { street } from "./street.js";

const jpeg = (canvas: HTMLCanvasElement): string => canvas.toDataURL("image/jpeg", 0.88);

async function load(path: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src: `/www/${path}` });
  await image.decode();
  return image;
}

/** The first image on the left and the last on the right. */
function thumbnail(...images: CanvasImageSource[]): string {
  const [width, height] = [360, 240];
  const canvas = drawn(
    (pen) => {
      pen.drawImage(images[0], 0, 0, width, height);
      pen.clip(new Path2D(`M${width / 2 + 20} 0H${width}V${height}H${width / 2 - 20}Z`));
      pen.drawImage(images.at(-1)!, 0, 0, width, height);
    },
    width,
    height,
  );
  return canvas.toDataURL("image/webp", 0.45);
}

/** A small grey pair with nothing to align, as the fusion paper's pairs are. */
function greyPair(sharp: HTMLCanvasElement): HTMLCanvasElement[] {
  const [width, height] = [384, 256];
  return ["M0 0H150L230 256H0Z", "M384 0H150L230 256H384Z"].map((blurred) =>
    drawn(
      (pen) => {
        pen.drawImage(sharp, 0, 0, width, height);
        pen.clip(new Path2D(blurred));
        pen.filter = "blur(2px)";
        pen.drawImage(sharp, 0, 0, width, height);
      },
      width,
      height,
    ),
  );
}

function icon(logo: HTMLImageElement, side: number): string {
  const canvas = drawn(
    (pen) => {
      // The logo's own colour, to the edges, since systems cut their own shape from it.
      box(pen, "#0b6b73", 0, 0, side, side);
      pen.drawImage(logo, side / 8, side / 8, side * 0.75, side * 0.75);
    },
    side,
    side,
  );
  return canvas.toDataURL();
}

/** Data URLs, by their paths under www/. */
export async function drawAll(): Promise<Record<string, string>> {
  const [logo, coins] = await Promise.all([load("public/icon.svg"), load("samples/coins.png")]);
  const [nuclei, page, frames, [visible, thermal]] = [cells(), letter(), meadow(), street()];
  const pair = greyPair(drawn((pen) => pen.drawImage(coins, 0, 24, 384, 256, 0, 0, 384, 256), 384, 256));
  return {
    "samples/cells.jpg": jpeg(nuclei),
    "samples/document.jpg": jpeg(page),
    ...Object.fromEntries(frames.map((frame, index) => [`samples/flowers-${index + 1}.jpg`, jpeg(frame)])),
    "samples/street-visible.jpg": jpeg(visible),
    "samples/street-thermal.jpg": jpeg(thermal),
    ...Object.fromEntries(pair.map((image, index) => [`samples/pair-${index + 1}.jpg`, jpeg(image)])),
    "samples/cells.webp": thumbnail(nuclei),
    "samples/coins.webp": thumbnail(coins),
    "samples/document.webp": thumbnail(page),
    "samples/flowers.webp": thumbnail(frames[3]),
    "samples/street.webp": thumbnail(visible, thermal),
    "samples/pair.webp": thumbnail(pair[0]),
    "public/icon-192.png": icon(logo, 192),
    "public/icon-512.png": icon(logo, 512),
  };
}
