import { picked } from "../files/intake.js";
import { open } from "../open.js";
import { segmenter } from "../segment/model.js";
import { items, type View } from "../state/library.js";
import type { Settings } from "../state/settings.js";

export interface Sample {
  /** What the names of its files start with. */
  name: string;
  title: string;
  note: string;
  view: View;
  /** Outlines would hide objects as thin as letters. */
  showsMask?: boolean;
  settings?: Partial<Settings>;
}

export const SAMPLES: Sample[] = [
  { name: "cells", title: "Count cells", note: "Simulated nuclei", view: "segment" },
  {
    name: "coins",
    title: "Measure objects",
    note: "Coins from Pompeii",
    view: "segment",
    settings: { segment: { cleanup: { fillHoles: true } } },
  },
  { name: "document", title: "Find a page’s ink", note: "Simulated photograph", view: "segment", showsMask: true },
  { name: "flowers", title: "Stack focus", note: "4 simulated frames", view: "fuse" },
  { name: "street", title: "Fuse two sensors", note: "Simulated thermal pair", view: "fuse" },
  { name: "pair", title: "Rerun a paper’s tables", note: "Coins, simulated blur", view: "compare-fuse" },
];

const URLS = import.meta.glob<string>("../../samples/*", { query: "?url", import: "default", eager: true });
const FILES = Object.entries(URLS).map(([path, url]) => ({ name: path.split("/").at(-1)!, url }));

export const thumbnailOf = ({ name }: Sample): string => FILES.find((file) => file.name === `${name}.webp`)!.url;

export const sampleUrls = (): string[] => FILES.map(({ url }) => url);

async function fetchFile({ name, url }: (typeof FILES)[number]): Promise<File> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error("The sample could not be loaded. Check the connection, then try again.");
  return new File([await response.blob()], name);
}

export async function openSample({ name, view, showsMask, settings }: Sample): Promise<void> {
  const files = FILES.filter((file) => file.name.startsWith(name) && !file.name.endsWith(".webp"));
  await open(Promise.all(files.map(fetchFile)).then(picked), { view, add: false, afresh: true, settings });
  const isOpen = items.value[0]?.path === files[0].name;
  if (isOpen && showsMask) segmenter.value.show.value = "split";
}
