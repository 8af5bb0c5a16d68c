// Qu et al., Tables 1 to 4.
import { batch, computed } from "@preact/signals";
import type { JSX } from "preact";
import { type FuseOptions, type FusionMetrics, type FusionRule, openFusion, type TransformKind } from "pulselab";
import { MatchingPicker, matching } from "../batch/plan.js";
import { type Group, groupsOf } from "../files/match.js";
import { fuseOptionsFor, usedFramesOf } from "../fuse/model.js";
import { RULES, TRANSFORMS } from "../fuse/names.js";
import { Empty } from "../home/pickers.js";
import { editsOf } from "../state/edits.js";
import { filesOf, framesIn, fuseSources, items, library, pickOut, view } from "../state/library.js";
import { modelOf } from "../state/model.js";
import { change } from "../state/settings.js";
import { Status } from "../ui/status.js";
import { Study, thumbnailOf } from "./study.js";
import { type Column, Table, TIME } from "./table.js";
import { Tile } from "./tile.js";

interface Method {
  name: string;
  options: Pick<FuseOptions, "preset" | "transform" | "rule">;
}

interface Tried extends FusionMetrics {
  milliseconds: number;
  thumbnail?: ImageBitmap;
}

const method = (transform: TransformKind, rule: FusionRule): Method => ({
  name: `${TRANSFORMS[transform]}, ${RULES[rule]}`,
  options: { preset: "paper", transform, rule },
});

const DEFAULT: Method = {
  name: "pulselab’s default",
  options: { preset: "auto", transform: undefined, rule: undefined },
};
const NETWORKS = [method("sidwt", "coef-pcnn"), method("contourlet", "coef-pcnn"), method("nsct", "sf-pcnn")];
const TABLES: [title: string, methods: Method[]][] = [
  [
    "Table 1: transforms",
    (["dwt", "atrous", "contourlet", "nsct"] as const).map((transform) => method(transform, "coef-max")),
  ],
  [
    "Table 2: activity measures",
    (["coef-max", "sf-max", "coef-pcnn", "sf-pcnn"] as const).map((rule) => method("nsct", rule)),
  ],
  ["Table 3: PCNN methods", NETWORKS],
];
const TABLE_4 = [method("dwt", "coef-max"), ...NETWORKS, DEFAULT];
const EVERY_METHOD = [
  DEFAULT,
  ...new Map(TABLES.flatMap(([, methods]) => methods).map((one) => [one.name, one])).values(),
];
const COLUMNS: Column<Tried>[] = [
  { title: "MI", of: (one) => one.mi, isScore: true },
  { title: "Q^AB/F", of: (one) => one.qabf, isScore: true },
  TIME,
];

/** The pairs among the files, with the one that is open in Fuse first. If there are none, the files are one scene. */
const pairs = computed((): Group[] => {
  const found = groupsOf(items.value, matching.value).filter((group) => framesIn(group.items).length === 2);
  const isOpen = (group: Group): number => Number(group.items[0] === library.value.group?.[0]);
  return found.length > 1 ? found.toSorted((a, b) => isOpen(b) - isOpen(a)) : [{ name: "", items: fuseSources.value }];
});

/** Of a stack, the two frames that differ most: its ends. */
function endsOf(pair: Group): number[] {
  const frames = usedFramesOf(pair.items);
  return [frames[0], frames.at(-1)!];
}

const keyOf = (pair: Group, { name }: Method): string => `${pair.name}\n${name}`;

const study = modelOf(
  items,
  () =>
    new Study<Tried>(() => {
      if (view.value !== "compare-fuse") return undefined;
      const plans = pairs.value.map((pair) => ({
        pair,
        options: { ...fuseOptionsFor(pair.items), ...DEFAULT.options, frames: endsOf(pair), retouch: undefined },
      }));
      return {
        inputs: plans.map(({ pair, options }) => [pair.items.map(({ path }) => path), options]),
        async trials(controls, trial) {
          for (const { pair, options } of plans) {
            const isFirst = pair === plans[0].pair;
            const session = openFusion(filesOf(pair.items));
            try {
              for (const one of isFirst ? EVERY_METHOD : TABLE_4) {
                await trial(keyOf(pair, one), async () => {
                  const result = await session.run({ ...options, ...one.options, ...controls });
                  const thumbnail = isFirst
                    ? await thumbnailOf(result.layout, (region) => result.view({ kind: "fused" }, region, controls))
                    : undefined;
                  return { ...(await result.metrics(controls)), milliseconds: result.milliseconds, thumbnail };
                });
              }
            } finally {
              session.close();
            }
          }
        },
      };
    }),
);

function lookInside(pair: Group, { options }: Method): void {
  batch(() => {
    if (pairs.value.length > 1) pickOut({ group: pair.items });
    if (framesIn(pair.items).length > 2) editsOf("fuse", pair.items[0].path).apply({ frames: endsOf(pair) });
    change({ fuse: options });
    view.value = "fuse";
  });
}

export function FusionStudy(): JSX.Element {
  if (framesIn(items.value).length < 2) {
    return (
      <Empty title="Drop a pair to rerun the paper’s tables" sample="pair" heading="h2">
        One pair gives Tables 1 to 3 of Qu et al. Several pairs, matched by name or by folder, give Table 4 too.
      </Empty>
    );
  }
  const { outcomes, job } = study.value;
  const [first] = pairs.value;
  const outcomeOf = (pair: Group, one: Method) => outcomes.value.get(keyOf(pair, one));
  const names = endsOf(first).map((frame) => framesIn(first.items)[frame].name);
  return (
    <>
      <div class="row spread">
        <p>The tables of Qu et al., for {names.join(" and ")}.</p>
        {items.value.length > 3 && (
          <div class="pickers">
            <MatchingPicker />
          </div>
        )}
      </div>
      <Status job={job} />
      <div class="columns">
        {TABLES.map(([title, methods], index) => (
          <Table
            key={title}
            title={title}
            fileName={`fusion-table-${index + 1}`}
            headings={["Method"]}
            columns={COLUMNS}
            rows={[...methods, DEFAULT].map((one) => ({ names: [one.name], outcome: outcomeOf(first, one) }))}
          />
        ))}
      </div>
      {pairs.value.length > 1 && (
        <Table
          title="Table 4: several pairs"
          fileName="fusion-table-4"
          headings={["Pair", "Method"]}
          columns={COLUMNS}
          rows={pairs.value.flatMap((pair) =>
            TABLE_4.map((one) => ({ names: [pair.name, one.name], outcome: outcomeOf(pair, one) })),
          )}
        />
      )}
      <p>Click a result to open it. Its “Show” list then has the subbands, the firing counts and the decision maps.</p>
      <ul class="tiles">
        {EVERY_METHOD.map((one) => {
          const outcome = outcomeOf(first, one);
          const note = outcome?.qabf === undefined ? undefined : `Q^AB/F ${outcome.qabf.toFixed(4)}`;
          return (
            <Tile
              key={one.name}
              title={one.name}
              note={note}
              outcome={outcome}
              onClick={() => lookInside(first, one)}
            />
          );
        })}
      </ul>
    </>
  );
}
