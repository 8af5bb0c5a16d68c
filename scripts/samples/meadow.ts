/* oxlint-disable unicorn/no-array-fill-with-reference-type -- `fill` is the canvas's here. */
import {
  box,
  drawn,
  ellipse,
  glow,
  grain,
  HEIGHT,
  line,
  overlay,
  type Pen,
  type Random,
  seeded,
  shaded,
  WIDTH,
} from "./canvas.js";

type Flower = [x: number, y: number, radius: number, hue: number];

/** From far to near. Each depth is sharp in one frame. */
const DEPTHS: Flower[][] = [
  [
    [90, 120, 52, 45],
    [330, 70, 46, 330],
    [520, 130, 50, 280],
    [700, 60, 44, 20],
    [1010, 80, 52, 330],
    [60, 330, 48, 280],
  ],
  [
    [230, 200, 84, 285],
    [860, 170, 88, 42],
    [1010, 350, 74, 275],
  ],
  [
    [600, 310, 130, 335],
    [960, 590, 112, 18],
  ],
  [
    [270, 510, 195, 265],
    [680, 660, 120, 48],
  ],
];
const PETAL = new Path2D("M12-3C50-12 96-15 100-1C98 14 50 12 12 3Z");
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function flower(pen: Pen, random: Random, [x, y, radius, hue]: Flower): void {
  line(pen, "#3f6b2a", radius / 14, `M${x} ${y}q${random(-50, 50)} 300 ${random(-70, 70)} 800`);
  pen.save();
  pen.translate(x, y);
  pen.rotate(random(-0.5, 0.5));
  pen.scale(radius / 100, (radius / 100) * random(0.8, 0.95));
  for (let petal = 0; petal < 42; petal++) {
    pen.save();
    pen.rotate(petal * GOLDEN_ANGLE);
    pen.scale(random(0.9, 1.03) - petal / 260, random(0.85, 1.15));
    const light = 62 + petal / 3 + random(-3, 3);
    const colours = [`hsl(${hue} 70% ${light - 34}%)`, `hsl(${hue} 80% ${light}%)`, `hsl(${hue} 90% ${light + 16}%)`];
    pen.fillStyle = shaded(pen.createLinearGradient(15, 0, 100, 0), ...colours);
    Object.assign(pen, { shadowColor: "rgb(20 0 30 / 0.45)", shadowBlur: radius / 28 });
    pen.fill(PETAL);
    pen.shadowColor = "transparent";
    for (let vein = -4; vein <= 4; vein++) {
      line(
        pen,
        `hsl(${hue} 60% 30% / ${random(0.12, 0.35)})`,
        45 / radius,
        `M18 ${vein / 2}Q70 ${vein * 2.6} ${random(86, 97)} ${vein * 1.3}`,
      );
    }
    pen.restore();
  }
  ellipse(pen, "#4a2a08", 0, 0, 27);
  for (let floret = 260; floret > 0; floret--) {
    const [away, angle] = [1.62 * Math.sqrt(floret), floret * GOLDEN_ANGLE];
    const [fx, fy] = [away * Math.cos(angle), away * Math.sin(angle)];
    ellipse(pen, `hsl(${62 - away} 90% ${random(42, 54) - (fx + fy) / 3}%)`, fx, fy, 1.3);
    ellipse(pen, "rgb(255 250 200 / 0.7)", fx - 0.4, fy - 0.4, 0.45);
  }
  pen.restore();
}

/** Flowers at four depths, through a lens that is focused on each in turn and breathes as it does. */
export function meadow(): HTMLCanvasElement[] {
  const random = seeded(20081201);
  const layers = DEPTHS.map((flowers, depth) =>
    drawn((pen) => {
      for (let blade = 0; blade < [900, 60, 20, 6][depth]; blade++) {
        const [x, tall, lean] = [random(0, WIDTH), random(120, 900 - 170 * depth), random(-130, 130)];
        pen.fillStyle = `hsl(${random(85, 135)} ${random(35, 55)}% ${random(10, 26) + 5 * depth}%)`;
        const outline = new Path2D(
          `M${x} ${HEIGHT + 20}q0 ${-0.6 * tall} ${lean} ${-tall}q${8 + 5 * depth - lean} ${0.4 * tall} ${6 + 4 * depth - lean} ${tall}Z`,
        );
        pen.fill(outline);
      }
      for (const one of flowers) flower(pen, random, one);
    }),
  );
  return DEPTHS.map((_, focus) =>
    drawn((pen) => {
      box(pen, "#10240f", 0, 0, WIDTH, HEIGHT);
      glow(pen, 700, 0, 700, "#4d6b2c", "#10240f");
      const breathing = 1.03 + 0.006 * focus;
      pen.translate(WIDTH / 2 + random(-2, 2), HEIGHT / 2 + random(-2, 2));
      pen.scale(breathing, breathing);
      pen.translate(-WIDTH / 2, -HEIGHT / 2);
      layers.forEach((layer, depth) => overlay(pen, layer, 0.4 + 2.2 * Math.abs(depth - focus)));
      grain(pen, random, 1);
    }),
  );
}
