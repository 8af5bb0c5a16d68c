import { box, drawn, ellipse, glow, grain, HEIGHT, overlay, seeded, TURN, WIDTH } from "./canvas.js";

/** Stained nuclei of uneven brightness, in an unevenly lit field. */
export function cells(): HTMLCanvasElement {
  const random = seeded(20130701);
  const nuclei: { x: number; y: number; size: number }[] = [];
  while (nuclei.length < 120) {
    const next = { x: random(26, WIDTH - 26), y: random(26, HEIGHT - 26), size: random(11, 21) };
    const isClear = ({ x, y, size }: typeof next): boolean =>
      Math.hypot(x - next.x, y - next.y) > 1.25 * (size + next.size) + 5;
    if (nuclei.every(isClear)) nuclei.push(next);
  }
  const stain = drawn((pen) => {
    for (const { x, y, size } of nuclei) {
      const [stretch, light] = [random(1, 1.25), random(0.5, 1)];
      pen.save();
      ellipse(
        pen,
        `rgb(${70 * light} ${140 * light} ${255 * light} / 0.85)`,
        x,
        y,
        size * stretch,
        size / stretch,
        random(0, TURN),
      );
      pen.clip();
      for (let speck = 0; speck < 36; speck++) {
        const fill = speck % 4 ? `rgb(150 210 255 / ${0.25 * light})` : "rgb(0 10 60 / 0.16)";
        ellipse(pen, fill, x + random(-size, size), y + random(-size, size), random(1, 3.5));
      }
      pen.restore();
    }
  });
  return drawn((pen) => {
    box(pen, "#02040c", 0, 0, WIDTH, HEIGHT);
    glow(pen, 330, 250, 760, "rgb(30 62 130 / 0.62)", "rgb(30 62 130 / 0)");
    pen.globalCompositeOperation = "lighter";
    overlay(pen, stain, 1);
    pen.globalAlpha = 0.14;
    overlay(pen, stain, 10);
    grain(pen, random, 2);
  });
}
