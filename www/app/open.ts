// What happens to the files that the user gives the page.
import { batch, signal } from "@preact/signals";
import { type FusionSession, openFusion } from "pulselab";
import { batchJob, matching } from "./batch/plan.js";
import type { Incoming } from "./files/intake.js";
import { findMatching, likelyMatchings, type Matching } from "./files/match.js";
import { folderOf } from "./files/names.js";
import { begun } from "./fuse/model.js";
import { editsOf, forgetEdits, hasUnsavedEdits } from "./state/edits.js";
import {
  examine,
  filesOf,
  framesIn,
  fuseSources,
  isStray,
  type Item,
  items,
  library,
  type Refused,
  seriesIn,
  type View,
  view,
} from "./state/library.js";
import { closeModels } from "./state/model.js";
import { attempt, notices, notify } from "./state/notices.js";
import { change, chosen, loadDefaults, type Settings } from "./state/settings.js";
import { isSettingsFile, loadSettings } from "./state/settings-file.js";
import { counted } from "./ui/format.js";

interface Route {
  view: View;
  /** A slice of the volume to segment. */
  series?: Item;
  /** How a batch's files make groups to fuse. */
  matching?: Matching;
}

/** Set while a drop's files are being read, before any view has them. */
export const opening = signal<AbortController>();

/** The view that suits the images. */
async function routeOf(found: Item[], session: FusionSession, signal: AbortSignal): Promise<Route> {
  if (framesIn(found).length === 1) return { view: "segment" };
  const [longest] = seriesIn(found).toSorted((a, b) => framesIn(b).length - framesIn(a).length);
  if (framesIn(longest).length > 1 && longest[0].frames[0].series !== undefined)
    return { view: "segment", series: longest[0] };
  const matching = await findMatching(found, signal);
  const inFolders = new Set(found.map(({ path }) => folderOf(path))).size > 1 && found.length > 2;
  if (matching && inFolders) return { view: "batch", matching };
  const kind = await session.suggest({ signal }).catch(() => "unrelated");
  if (matching && kind !== "stack") return { view: "batch", matching };
  if (kind === "stack" || kind === "sensor-pair") return { view: "fuse" };
  return { view: found.length > 1 ? "batch" : "segment" };
}

/** Whether the user has already said which view they want, by going to it first. */
function staysIn(current: View, found: Item[]): boolean {
  const several = framesIn(found).length > 1;
  if (current === "compare-fuse") return several;
  if (current === "compare-segment") return !several;
  return current !== "home" && current !== "optimiser" && !items.value.length;
}

function tellOf(refused: Refused[], anyImage: boolean): void {
  const strays = anyImage ? refused.filter(isStray) : [];
  const bad = refused.filter((one) => !strays.includes(one));
  if (strays.length) {
    notify({
      tone: "info",
      text: `Skipped ${counted(strays.length, "file")} with no image:`,
      details: strays.map(({ path }) => path),
    });
  }
  // A batch lists its bad files itself.
  if (bad.length && !(view.value === "batch" && library.value.refused === refused)) {
    notify({
      tone: "error",
      text: `${counted(bad.length, "file")} could not be opened:`,
      details: bad.map(({ error }) => `${error.message} (${error.code})`),
    });
  }
}

interface Wish {
  view?: View;
  /** Adds to the open images. */
  add?: boolean;
  /** Goes back to the default settings. */
  afresh?: boolean;
  settings?: Partial<Settings>;
}

/** Settings outlast a drop, apart from those that would silently be wrong for the new images. */
function forgetLastImage(next: Item[], { afresh }: Wish): void {
  if (afresh) chosen.value = {};
  change({ segment: { level: undefined }, fuse: { multimodal: { falseColour: undefined } } });
  if (framesIn(next).some(({ pixelSize }) => pixelSize)) change({ segment: { pixelSize: undefined } });
}

/** Where the user has chosen among the frames, those that they add are chosen too. */
function includeAdded(added: Item[]): void {
  const edits = editsOf("fuse", fuseSources.value[0].path);
  const { frames } = edits.current.value;
  const first = framesIn(fuseSources.value).length;
  if (frames) edits.apply({ frames: [...frames, ...framesIn(added).map((_, index) => first + index)] });
}

async function take(incoming: Incoming[], wish: Wish, signal: AbortSignal): Promise<void> {
  await loadDefaults();
  const settingsFiles = incoming.filter(isSettingsFile);
  const found = await examine(
    incoming.filter((one) => !settingsFiles.includes(one)),
    signal,
  );
  notices.value = [];
  if (!incoming.length)
    notify({ tone: "error", text: "There were no files in that. Drop image files, or a folder of them." });
  if (found.items.length) await show(found.items, found.refused, wish, signal);
  tellOf(found.refused, found.items.length > 0);
  for (const { file } of settingsFiles) await loadSettings(file);
}

async function show(found: Item[], refused: Refused[], wish: Wish, signal: AbortSignal): Promise<void> {
  const add =
    wish.add ?? (view.value.endsWith("fuse") && framesIn(items.value).length === 1 && framesIn(found).length === 1);
  // New files go last, so that edits which count frames still mean the same ones.
  // They are copies, so that no model takes them for the images that it had.
  const all = (add ? [...fuseSources.value, ...found] : found).map((item) => ({ ...item }));
  const wanted = wish.view ?? (add || staysIn(view.value, all) ? view.value : undefined);
  if (!add && hasUnsavedEdits() && !confirm("Open these images, and lose the strokes that you have not saved?")) return;
  const session = openFusion(filesOf(all));
  const route: Route = wanted === "fuse" || wish.view ? { view: wanted! } : await routeOf(all, session, signal);
  if (signal.aborted || (wanted ?? route.view) !== "fuse") session.close();
  else begun.set(all, session);
  signal.throwIfAborted();

  batch(() => {
    closeModels();
    if (add) includeAdded(found);
    else forgetEdits(items.value.map(({ path }) => path));
    if (items.value.length && !add) forgetLastImage(all, wish);
    if (wish.settings) change(wish.settings);
    library.value = { items: all, refused, series: Boolean(route.series), image: route.series };
    matching.value = route.matching ?? likelyMatchings(all)[0] ?? "ending";
    batchJob.value = route.matching || route.view === "fuse" ? "fuse" : "segment";
    view.value = wanted ?? route.view;
  });
}

/** Opens files. A later call replaces one that is still reading. */
export function open(incoming: Incoming[] | Promise<Incoming[]>, wish: Wish = {}): Promise<unknown> {
  opening.value?.abort();
  const control = (opening.value = new AbortController());
  return attempt(async () => {
    try {
      await take(await incoming, wish, control.signal);
    } finally {
      if (opening.value === control) opening.value = undefined;
    }
  });
}
