import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { decode, fuse, fuseDefaults, fusionMetrics, openFusion, setConcurrency } from "pulselab";
import { draw, noise, png } from "../support/images.js";

const [WIDTH, HEIGHT] = [192, 128];
const grain = noise(WIDTH, HEIGHT).data;
const ground = (x, y) => 110 + 40 * Math.sin(x / 9) * Math.cos(y / 7);
const detailed = (x, y) => ground(x, y) + grain[y * WIDTH + x] / 4 - 32;
const truth = draw(WIDTH, HEIGHT, detailed);
/** Three frames, each with detail in its own third. */
const frames = [0, 1, 2].map((third) =>
  draw(WIDTH, HEIGHT, (x, y) => (Math.floor(x / 64) === third ? detailed : ground)(x, y)),
);
const meanError = ({ data }) =>
  data.reduce((sum, value, index) => sum + Math.abs(value - truth.data[index]), 0) / data.length;

test("a stack of files is fused, with progress and a preview", async () => {
  const reports = [];
  const files = frames.map((frame, index) => new File([png(frame)], `shot ${index}.png`));
  const { image, preset, frames: used } = await fuse(files, { onProgress: (progress) => reports.push(progress) });
  assert.equal(preset, "focus");
  assert.deepEqual(
    used.map(({ name }) => name),
    files.map(({ name }) => name),
  );
  assert.ok(meanError(image) < 1);
  assert.deepEqual([...new Set(reports.map(({ stage }) => stage))], ["analysing", "fusing"]);
  assert.equal(reports.findLast(({ preview }) => preview).preview.channels, 4);
});

test("each preset gives the same pixels on one worker and on several", async () => {
  for (const preset of ["focus", "multimodal", "paper"]) {
    const on = async (workers) => {
      setConcurrency(workers);
      return (await fuse(frames, { preset })).image.data;
    };
    assert.deepEqual(await on(1), await on(3), preset);
  }
});

test("the metrics prefer the fusion to a frame", async () => {
  const [fused, single] = [await fusionMetrics(frames, truth), await fusionMetrics(frames, frames[0])];
  assert.ok(fused.qabf > single.qabf && fused.mi > 0);
  await assert.rejects(fusionMetrics(frames, noise(5, 4)), { code: "size-mismatch", message: /5 x 4.*192 x 128/ });
});

test("a session draws, reads and exports its layers, also after a cancel", async () => {
  const session = openFusion(frames);
  const fusion = await session.run();
  const cancel = new AbortController();
  const slow = session.run({ preset: "paper", signal: cancel.signal, onProgress: () => cancel.abort() });
  await assert.rejects(slow, { code: "cancelled" });

  assert.deepEqual([...(await fusion.pixel({ kind: "depth" }, 170, 60))], [255]);
  const view = await fusion.view({ kind: "origin" }, { x: 20, y: 40, width: 8, height: 8, step: 8 });
  assert.deepEqual([...view.data], [...fusion.frames[0].colour, 255]);
  const [saved] = await decode(await fusion.export({ kind: "fused" }, { format: "png" }));
  assert.deepEqual(saved.data, (await fuse(frames, JSON.parse(saved.metadata.recipe).options)).image.data);
  session.close();
});

test("a session surveys each frame once, whatever is changed", async (t) => {
  const changes = [{}, { focus: { align: "shift" } }, { focus: { matchExposure: false } }, { frames: [2, 0] }];
  const expected = [];
  for (const options of changes) expected.push((await fuse(frames, options)).image.data);

  const { mock } = t.mock.method(Worker.prototype, "postMessage");
  const session = openFusion(frames);
  t.after(session.close);
  assert.equal(await session.suggest(), "stack");
  for (const [index, options] of changes.entries()) {
    const file = await (await session.run(options)).export({ kind: "fused" }, { format: "tiff" });
    assert.deepEqual((await decode(file))[0].data, expected[index]);
  }
  const surveys = mock.calls.filter(
    ({ arguments: [{ operation, args }] }) => operation === "runTask" && args[0].endsWith("TakeSurvey"),
  );
  assert.equal(surveys.length, frames.length);
});

test("options are filled in, and bad ones are refused by name", async () => {
  const { options, printed } = await fuseDefaults({ focus: { align: "off" } });
  assert.deepEqual(
    [options.preset, options.focus, printed.linkStrength],
    ["auto", { align: "off", matchExposure: true }, 0.2],
  );
  for (const [bad, message] of [
    [{ preest: "focus" }, /preest/],
    [{ multimodal: { balance: NaN } }, /multimodal\.balance/],
    [{ multimodal: { balance: 2 } }, /from -1 to 1/],
    [{ paper: { network: "paper" } }, /paper\.network.*`printed`/],
  ]) {
    await assert.rejects(fuse(frames, bad), { code: "bad-option", message });
  }
});
