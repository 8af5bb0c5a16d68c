export type Pen = CanvasRenderingContext2D;
export type Random = (least?: number, most?: number) => number;

export const [WIDTH, HEIGHT] = [1080, 720];
export const TURN = 2 * Math.PI;

/** Park and Miller's generator, so that a drawing repeats. */
export function seeded(seed: number): Random {
  return (least = 0, most = 1) => least + ((seed = (seed * 48271) % 2147483647) / 2147483647) * (most - least);
}

export function drawn(draw: (pen: Pen) => void, width = WIDTH, height = HEIGHT): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true })!;
  pen.imageSmoothingQuality = "high";
  draw(pen);
  return canvas;
}

export function overlay(pen: Pen, layer: CanvasImageSource, blur: number): void {
  pen.filter = `blur(${blur}px)`;
  pen.drawImage(layer, 0, 0);
  pen.filter = "none";
}

export function ellipse(
  pen: Pen,
  fill: string | CanvasGradient,
  x: number,
  y: number,
  a: number,
  b = a,
  angle = 0,
): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.ellipse(x, y, a, b, angle, 0, TURN);
  pen.fill();
}

export function box(
  pen: Pen,
  fill: string | CanvasGradient,
  x: number,
  y: number,
  width: number,
  height: number,
  round = 0,
): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x, y, width, height, round);
  pen.fill();
}

export function line(pen: Pen, colour: string, width: number, path: string): void {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(path));
}

export function shaded(gradient: CanvasGradient, ...colours: string[]): CanvasGradient {
  colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
  return gradient;
}

export function glow(pen: Pen, x: number, y: number, radius: number, ...colours: string[]): void {
  ellipse(pen, shaded(pen.createRadialGradient(x, y, 0, x, y, radius), ...colours), x, y, radius);
}

/** Adds a sensor's noise, of about this deviation. */
export function grain(pen: Pen, random: Random, deviation: number): void {
  const pixels = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  for (let at = 0; at < pixels.data.length; at += 4) {
    const noise = (random() + random() + random() - 1.5) * 2 * deviation;
    for (let channel = 0; channel < 3; channel++) pixels.data[at + channel] += noise;
  }
  pen.putImageData(pixels, 0, 0);
}
