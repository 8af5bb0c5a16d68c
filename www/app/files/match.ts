// Which files of a drop belong together.
import { suggest } from "pulselab";
import { filesOf, framesIn, type Item } from "../state/library.js";
import { folderOf, withoutExtension } from "./names.js";

export interface Group {
  name: string;
  items: Item[];
}

const stemOf = (path: string): string => withoutExtension(path.slice(path.lastIndexOf("/") + 1));
const inFolder = (path: string, name: string): string => [folderOf(path), name].filter(Boolean).join("/");

/** Each gives a file's group, from its path. */
const KEYS = {
  /** leaf_01 and leaf_02, park-ir and park-rgb, clockA and clockB, bee (1) and bee (2). */
  ending: (path: string) => inFolder(path, stemOf(path).replace(/(?<=.)([ _.-]+[^ _.-]+|\d+|(?<=[a-z\d])[A-Z]+)$/, "")),
  /** ir/001 and visible/001. */
  name: stemOf,
  folder: (path: string) => folderOf(path) || "images",
  /** IR_001 and VIS_001. */
  start: (path: string) => inFolder(path, stemOf(path).replace(/^([^ _.-]+[ _.-]+|\D+)(?=.)/, "")),
  /** Multi-page files. */
  file: withoutExtension,
};

export type Matching = keyof typeof KEYS;

export function groupsOf(items: Item[], matching: Matching): Group[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = KEYS[matching](item.path);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)!.push(item);
  }
  return [...groups].map(([name, items]) => ({ name, items }));
}

export const isFusable = ({ items }: Group): boolean => framesIn(items).length > 1;

/** The matchings that part the files into several groups, going by their names. The finest is first. */
export function likelyMatchings(items: Item[]): Matching[] {
  const likely = (Object.keys(KEYS) as Matching[]).flatMap((matching) => {
    const groups = groupsOf(items, matching);
    const count = groups.filter(isFusable).length;
    return count > Math.max(1, groups.length / 2) ? [{ matching, count }] : [];
  });
  return likely.toSorted((a, b) => b.count - a.count).map(({ matching }) => matching);
}

/** A likely matching whose first group does look like one scene. */
export async function findMatching(items: Item[], signal: AbortSignal): Promise<Matching | undefined> {
  let paired: Matching | undefined;
  for (const matching of likelyMatchings(items)) {
    const first = groupsOf(items, matching).find(isFusable)!;
    const kind = await suggest(filesOf(first.items), { signal }).catch(() => undefined);
    if (kind === "stack") return matching;
    if (kind === "sensor-pair") paired ??= matching;
  }
  return paired;
}
