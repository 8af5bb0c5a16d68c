import { box, drawn, ellipse, glow, grain, HEIGHT, line, overlay, type Pen, seeded, shaded, WIDTH } from "./canvas.js";

/** Picks a surface's colour to the eye, or its grey level to a thermal camera. */
type Look = (colour: string, warmth: number) => string;

const KERB = 450;
const LAMPS = [150, 890];

function houses(pen: Pen, look: Look): void {
  const random = seeded(1508);
  for (let x = -20, width; x < WIDTH; x += width + 4) {
    width = 44 * Math.round(random(3, 4.4)) + 20;
    const top = random(70, 220);
    box(pen, look(`hsl(${random(205, 260)} 22% ${random(11, 19)}%)`, random(62, 84)), x, top, width, KERB - top);
    for (let y = top; y < KERB; y += 8) line(pen, look("rgb(0 0 0 / 0.2)", 70), 0.6, `M${x} ${y}h${width}`);
    box(pen, look("#0b0e18", 48), x - 3, top - 8, width + 6, 10);
    for (let y = top + 24; y < KERB - 60; y += 60) {
      for (let left = x + 20; left < x + width - 30; left += 44) {
        const [isLit, hue] = [random() < 0.4, random(32, 48)];
        box(pen, look(isLit ? `hsl(${hue} 90% 64%)` : "#0b1020", 104), left, y, 24, 36);
        line(pen, look("#151826", 72), 2, `M${left + 12} ${y}v36M${left} ${y + 14}h24`);
      }
    }
  }
}

function walker(pen: Pen, look: Look, x: number, feet: number, tall: number, facing: number): void {
  pen.save();
  pen.translate(x, feet - tall);
  pen.scale((facing * tall) / 100, tall / 100);
  line(pen, look("#0d0f16", 190), 5, "M-1 22L-10 36L-13 50");
  line(pen, look("#0c0e14", 205), 7.5, "M-1 52L-5 74L-17 93l5 4M1 52L10 73L13 97h5");
  line(pen, look("#10121a", 215), 15, "M1 23L0 49");
  line(pen, look("#12141c", 232), 5, "M2 22L7 37L16 46");
  ellipse(pen, look("#17151a", 252), 3, 7, 5.6, 7);
  pen.restore();
}

function scene(pen: Pen, look: Look): void {
  box(pen, shaded(pen.createLinearGradient(0, 0, 0, 300), look("#070c22", 8), look("#27305c", 30)), 0, 0, WIDTH, KERB);
  houses(pen, look);
  box(pen, look("#1c1e28", 76), 0, KERB, WIDTH, 36);
  box(
    pen,
    shaded(pen.createLinearGradient(0, KERB, 0, HEIGHT), look("#12141b", 84), look("#0c0d12", 98)),
    0,
    KERB + 36,
    WIDTH,
    HEIGHT,
  );
  for (let x = 10; x < WIDTH; x += 110) line(pen, look("#555760", 80), 6, `M${x} 690h56`);
  for (const x of LAMPS) line(pen, look("#06070b", 52), 6, `M${x} ${KERB + 26}V270q0-22 30-22`);
  for (const x of [566, 700]) box(pen, look("#050507", 190), x, 560, 30, 44, 8);
  box(pen, look("#3a1218", 112), 580, 452, 136, 70, 24);
  box(pen, look("#0b111e", 58), 592, 461, 112, 40, 14);
  box(pen, look("#4d141b", 128), 558, 502, 180, 80, 20);
  box(pen, look("#08080a", 214), 614, 536, 68, 28, 6);
  for (const x of [586, 710]) ellipse(pen, look("#fff", 176), x, 532, 16, 12);
  walker(pen, look, 380, 640, 210, 1);
  walker(pen, look, 770, 618, 178, -1);
  walker(pen, look, 60, 478, 96, 1);
  walker(pen, look, 1010, 480, 100, -1);
}

/** A street at night, to a camera and to a thermal camera of half its resolution. */
export function street(): [visible: HTMLCanvasElement, thermal: HTMLCanvasElement] {
  const random = seeded(1549);
  const visible = drawn((pen) => {
    scene(pen, (colour) => colour);
    pen.globalCompositeOperation = "screen";
    for (const x of LAMPS) {
      glow(pen, x + 32, 252, 130, "rgb(255 200 110 / 0.6)", "rgb(255 180 90 / 0.14)", "rgb(255 180 90 / 0)");
      ellipse(pen, "#fff2cf", x + 32, 252, 13, 6);
    }
    for (const x of [586, 710]) {
      glow(pen, x, 532, 190, "#fff", "rgb(220 230 255 / 0.4)", "rgb(200 215 255 / 0.12)", "rgb(200 215 255 / 0)");
    }
    grain(pen, random, 2);
  });
  const heat = drawn((pen) => scene(pen, (_, warmth) => `rgb(${warmth} ${warmth} ${warmth})`));
  const thermal = drawn(
    (pen) => {
      pen.scale(0.5, 0.5);
      pen.drawImage(heat, 0, 0);
      overlay(pen, heat, 0.9);
      grain(pen, random, 1.5);
    },
    WIDTH / 2,
    HEIGHT / 2,
  );
  return [visible, thermal];
}
