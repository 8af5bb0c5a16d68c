// Settings as a JSON file, and as exported images record them. docs/page.md describes the format.
import { fuseDefaults, inspect, segmentDefaults } from "pulselab";
import { version } from "../../../package.json";
import type { Incoming } from "../files/intake.js";
import { listEdits, restoreEdits, type SavedEdits } from "./edits.js";
import { fuseSources, segmentSources } from "./library.js";
import { acknowledge } from "./notices.js";
import { adopt, isTree, merged, type Settings, settings } from "./settings.js";

/** Rises only when an older page would misread a file or a link. Every older format must still open. */
export const FORMAT = 1;
const MOST_BYTES = 20e6;
const FIELDS = ["pulselab", "format", "segment", "fuse", "batch", "edits"];

type Saved = Partial<Settings> & { edits?: SavedEdits };

/** Every option, so that the file means the same if a later release changes a default. */
export const settingsFile = (): string =>
  `${JSON.stringify({ pulselab: version, format: FORMAT, ...settings.value, edits: listEdits() }, null, 2)}\n`;

/** One that lies in a dropped folder was not asked for, and would change the results unseen. */
export const isSettingsFile = ({ path }: Incoming): boolean => /^[^/]*\.json$/i.test(path);

export function checkFormat(format: unknown): void {
  if (typeof format !== "number" || !(format >= 1))
    throw new Error('It has no "format" number, as pulselab\'s settings do.');
  if (format > FORMAT)
    throw new Error("It is from a newer pulselab. Close every tab of this page, then open it again.");
}

function checkFields(tree: unknown, name: string, known?: string[]): asserts tree is Record<string, unknown> {
  if (!isTree(tree)) throw new Error(`${name} must be an object, in braces.`);
  const unknown = known && Object.keys(tree).find((field) => !known.includes(field));
  if (unknown !== undefined)
    throw new Error(`${name} has the unknown field "${unknown}". Expected: ${known?.join(", ")}.`);
}

async function readJson(file: File): Promise<Saved> {
  if (file.size > MOST_BYTES) throw new Error("It is over 20 MB.");
  const saved: unknown = JSON.parse(await file.text());
  checkFields(saved, "The file");
  checkFormat(saved.format);
  checkFields(saved, "The file", FIELDS);
  const { pulselab: _version, format: _format, edits = {}, ...tools } = saved;
  for (const [tool, options] of Object.entries(tools)) checkFields(options, `"${tool}"`);
  checkFields(edits, '"edits"', ["segment", "fuse"]);
  for (const [tool, byPath] of Object.entries(edits)) checkFields(byPath, `"edits.${tool}"`);
  return { ...tools, edits };
}

/** An export records one run's options. Those that belong to an image go to the one that is open. */
async function readRecipe(file: File): Promise<Saved> {
  const [{ recipe }] = await inspect([file]);
  if (!recipe)
    throw new Error("It records no settings: pulselab did not make it, or another program has saved it since.");
  const { operation, options } = JSON.parse(recipe) as { operation: string; options: object };
  const filled = <T>(list?: T[]): T[] | undefined => (list?.length ? list : undefined);
  if (operation === "segment") {
    const {
      strokes,
      roi,
      level,
      parameters,
      cleanup: { dropped, ...cleanup },
      ...rest
    } = await segmentDefaults(options);
    const own = merged<Settings["segment"]>(
      {},
      { strokes: filled(strokes), roi, level, parameters: filled(parameters), cleanup: { dropped } },
    );
    return { segment: { ...rest, cleanup }, edits: { segment: { [segmentSources.value[0].path]: own } } };
  }
  const { frames, retouch, multimodal: { placement, ...multimodal } = {}, ...rest } = options as Settings["fuse"];
  const own = merged<Settings["fuse"]>({}, { frames, retouch: filled(retouch), multimodal: { placement } });
  return { fuse: { ...rest, multimodal }, edits: { fuse: { [fuseSources.value[0].path]: own } } };
}

/** Takes all of a file's settings, or else none. */
export async function loadSettings(file: File): Promise<void> {
  try {
    const isJson = /^\s*\{/.test(await file.slice(0, 1024).text()) || isSettingsFile({ file, path: file.name });
    const { edits = {}, ...tools } = await (isJson ? readJson(file) : readRecipe(file));
    for (const options of Object.values(edits.segment ?? {})) await segmentDefaults(options);
    for (const options of Object.values(edits.fuse ?? {})) await fuseDefaults(options);
    await adopt(tools, () => restoreEdits(edits));
    acknowledge(`Loaded the settings of ${file.name}.`);
  } catch (error) {
    const cause = error instanceof SyntaxError ? `It is not JSON in UTF-8: ${error.message}` : (error as Error).message;
    throw new Error(`The settings of ${file.name} were not loaded. ${cause}`, { cause: error });
  }
}
