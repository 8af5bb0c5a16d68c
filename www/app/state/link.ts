// The view and the settings, kept in the URL's fragment, which no server is sent.
import { effect } from "@preact/signals";
import { computing } from "./activity.js";
import { editsOf } from "./edits.js";
import { segmentSources, type View, view, VIEWS } from "./library.js";
import { notify } from "./notices.js";
import { adopt, chosen, merged, type Settings } from "./settings.js";
import { checkFormat, FORMAT } from "./settings-file.js";

/** Browsers refuse more than a few changes of the URL a second. */
const SETTLE_MS = 300;

export function currentLink(): string {
  // Of an image's own edits, only the level is short enough for a link.
  const [image] = segmentSources.value;
  const level = image && editsOf("segment", image.path).current.value.level;
  const linked = merged(chosen.value, level ? { segment: { level } } : {});
  const fields = Object.entries(linked).map(([tool, options]) => [tool, JSON.stringify(options)]);
  if (fields.length) fields.unshift(["format", String(FORMAT)]);
  if (view.value !== "home") fields.unshift(["view", view.value]);
  const url = new URL(location.href);
  url.hash = new URLSearchParams(fields).toString();
  return url.href;
}

const fieldsOfLink = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

const linkedView = (): View => VIEWS.find((name) => name === fieldsOfLink().get("view")) ?? "home";

async function adoptLink(): Promise<void> {
  const fields = fieldsOfLink();
  if (!fields.has("format")) return;
  try {
    checkFormat(Number(fields.get("format")));
    const read = <K extends keyof Settings>(tool: K): Settings[K] =>
      JSON.parse(fields.get(tool) ?? "{}") as Settings[K];
    await adopt({ segment: read("segment"), fuse: read("fuse"), batch: read("batch") });
  } catch (error) {
    notify({ tone: "error", text: `The link's settings were not used. ${(error as Error).message}` });
  }
}

/** Opens the link that the page was loaded with, and keeps the URL up to date from then on. */
export async function followLink(): Promise<void> {
  view.value = linkedView();
  await adoptLink();
  let shown = view.peek();
  // The page marks its own entries. Going back to one changes the view, and leaves the settings alone.
  addEventListener("popstate", ({ state }) => {
    if (!state) void computing.during(adoptLink);
    view.value = shown = linkedView();
  });
  effect(() => {
    const link = currentLink();
    if (view.value !== shown) history.pushState(true, "", link);
    shown = view.value;
    if (history.state && link === location.href) return undefined;
    const timer = setTimeout(() => history.replaceState(true, "", link), SETTLE_MS);
    return () => clearTimeout(timer);
  });
}
