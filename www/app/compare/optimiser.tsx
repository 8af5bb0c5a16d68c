// Li et al., Table I: the optimisers on the test function of eq. 16.
import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { optimizerTrial, type TestFunction, testFunctionMap, type Trial, type TrialOptions } from "pulselab";
import { ImmuneConstants, SwarmConstants } from "../segment/advanced.js";
import { drawing } from "../state/activity.js";
import { view } from "../state/library.js";
import { report } from "../state/notices.js";
import { Player } from "../state/player.js";
import { settings } from "../state/settings.js";
import { IconButton } from "../ui/buttons.js";
import { Curves } from "../ui/chart.js";
import { Choice, optionsOf, Section, Select, Slider } from "../ui/fields.js";
import { Reset } from "../ui/keeping.js";
import { Status } from "../ui/status.js";
import { toBitmap } from "../viewer/picture.js";
import { Thumbnail } from "../viewer/thumbnail.js";
import { Study, type Trials } from "./study.js";
import { type Column, Table } from "./table.js";

const OPTIMISERS: { name: string; options: TrialOptions }[] = [
  { name: "Immune, gradient", options: { optimizer: "immune", immune: { gradient: true } } },
  { name: "Immune, basic", options: { optimizer: "immune", immune: { gradient: false } } },
  { name: "PSO", options: { optimizer: "pso" } },
];
const COLUMNS: Column<Trial>[] = [
  { title: "Optimum found", of: (one) => (one.foundOptimum ? "yes" : "no") },
  { title: "Best value", of: (one) => one.best?.[2] },
  { title: "Peaks found", of: (one) => one.peaksFound, places: 0 },
  { title: "Evaluations", of: (one) => one.generations?.at(-1)?.evaluations, places: 0 },
  { title: "Time, ms", of: (one) => one.milliseconds, places: 1 },
];
const GENERATION_MS = 350;

const form = signal<TestFunction>("printed");
const runs = signal(5);
const seeds = (): number[] => Array.from({ length: runs.value }, (_, index) => index + 1);

let study: Study<Trial> | undefined;

function plan(): { inputs: unknown; trials: Trials<Trial> } | undefined {
  if (view.value !== "optimiser") return undefined;
  const { immune, swarm } = settings.value.segment;
  const all = seeds().flatMap((seed) =>
    OPTIMISERS.map(({ name, options }): [string, TrialOptions] => [
      `${seed} ${name}`,
      { ...options, immune: { ...immune, ...options.immune }, swarm, function: form.value, seed },
    ]),
  );
  const trials: Trials<Trial> = async (controls, trial) => {
    for (const [name, options] of all) await trial(name, () => optimizerTrial({ ...options, ...controls }));
  };
  return { inputs: all, trials };
}

export function OptimiserStudy(): JSX.Element {
  const { outcomes, job } = (study ??= new Study(plan));
  const trialOf = (seed: number, name: string) => outcomes.value.get(`${seed} ${name}`);
  const curves = seeds().flatMap((seed) =>
    OPTIMISERS.map(({ name }, series) => ({
      series,
      values: trialOf(seed, name)?.generations?.map(({ best }) => best) ?? [],
    })),
  );
  const { optimum, peaks } = trialOf(1, OPTIMISERS[0].name) ?? {};
  return (
    <>
      <p>
        The optimisers of Li et al. on the paper’s test function, eq. 16.
        {optimum !== undefined && ` It has ${peaks} peaks, and the highest is ${optimum.toFixed(4)}.`}
      </p>
      <Status job={job} />
      <div class="columns">
        <Population trialOf={(seed, name) => trialOf(seed, name)?.generations} />
        <section class="card stack">
          <h2>Convergence</h2>
          <Curves title="Best value, for each seed" legend={OPTIMISERS.map(({ name }) => name)} curves={curves} />
          <Select
            label="Function"
            value={form.value}
            options={optionsOf({ printed: "Eq. 16 as printed", usual: "The usual benchmark" })}
            onChange={(next) => (form.value = next)}
          />
          <Select
            label="Seeds"
            value={runs.value}
            options={[3, 5, 10, 20].map((count) => [count, String(count)])}
            onChange={(count) => (runs.value = count)}
          />
          <Section title="Advanced">
            <ImmuneConstants />
            <SwarmConstants />
            <Reset tool="segment" />
          </Section>
        </section>
      </div>
      <Table
        title="Table I"
        fileName="optimisers"
        headings={["Optimiser", "Seed"]}
        columns={COLUMNS}
        rows={OPTIMISERS.flatMap(({ name }) =>
          seeds().map((seed) => ({ names: [name, String(seed)], outcome: trialOf(seed, name) })),
        )}
      />
    </>
  );
}

function Population({
  trialOf,
}: {
  trialOf: (seed: number, name: string) => Trial["generations"] | undefined;
}): JSX.Element {
  const name = useSignal(OPTIMISERS[0].name);
  const held = useSignal(0);
  const map = useSignal<ImageBitmap>();
  const player = useMemo(() => new Player(), []);
  useEffect(() => () => player.stop(), [player]);
  useLayoutEffect(
    () =>
      void drawing.during(async () => (map.value = await toBitmap(await testFunctionMap(form.value)))).catch(report),
    [form.value],
  );

  const generations = trialOf(1, name.value) ?? [];
  const last = Math.max(generations.length - 1, 0);
  const generation = Math.min(player.step.value ?? held.value, last);
  function hold(next: number): void {
    player.stop();
    held.value = next;
  }
  function play(): void {
    held.value = last;
    void player.play(generation < last ? generation : 0, last, GENERATION_MS);
  }
  return (
    <section class="card stack">
      <h2>The population, from seed 1</h2>
      <Choice
        bare
        label="Optimiser"
        value={name.value}
        options={OPTIMISERS.map((one) => [one.name, one.name])}
        onChange={(next) => (name.value = next)}
      />
      <div class="map">
        <Thumbnail bitmap={map.value} />
        <svg
          viewBox="-1 -2 3 3"
          role="img"
          aria-label={`The population at generation ${generation}, on the function from −1 to 2 in x and y`}
        >
          {generations[generation]?.population.map(([x, y], member) => (
            <circle key={member} r={0.028} style={{ translate: `${x}px ${-y}px` }} />
          ))}
        </svg>
      </div>
      <Slider
        label="Generation"
        min={0}
        max={last}
        value={generation}
        text={`${generation} of ${last}`}
        onChange={hold}
      >
        {player.step.value === undefined ? (
          <IconButton icon="play" label="Play" onClick={play} />
        ) : (
          <IconButton icon="pause" label="Pause" onClick={() => hold(generation)} />
        )}
      </Slider>
    </section>
  );
}
