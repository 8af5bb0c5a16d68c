import { box, drawn, glow, grain, HEIGHT, overlay, seeded, shaded, WIDTH } from "./canvas.js";

const LINES = [
  "Each pixel is a neuron, and its brightness feeds it. A threshold",
  "falls, step by step, until the neuron fires. Its pulse lifts its",
  "neighbours, so that those of nearly the same brightness fire too,",
  "and a whole region lights up at once.",
  "",
  "This page lies half in shadow. The paper on the right is as dark",
  "as the ink on the left, so no single grey level can part the two.",
  "The letters are found all the same, from their edges.",
];

/** A printed page, photographed half in shadow. */
export function letter(): HTMLCanvasElement {
  const ink = drawn((pen) => {
    pen.rotate(-0.015);
    pen.fillStyle = "#5c554c";
    pen.font = "bold 58px 'Liberation Serif', serif";
    pen.fillText("Neurons that fire together", 78, 150);
    pen.font = "35px 'Liberation Serif', serif";
    LINES.forEach((text, row) => pen.fillText(text, 74, 245 + 55 * row));
  });
  return drawn((pen) => {
    box(pen, "#f5edda", 0, 0, WIDTH, HEIGHT);
    glow(pen, 240, 600, 300, "rgb(190 150 80 / 0.28)", "rgb(190 150 80 / 0)");
    overlay(pen, ink, 0.6);
    pen.globalCompositeOperation = "multiply";
    box(pen, shaded(pen.createLinearGradient(200, 100, WIDTH, 560), "#fff", "#c4c1bd", "#626066"), 0, 0, WIDTH, HEIGHT);
    grain(pen, seeded(1990), 1.5);
  });
}
