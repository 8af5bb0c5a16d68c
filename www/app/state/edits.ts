// What the user has marked on particular images. It is kept by file name until the next drop.
import { computed, signal } from "@preact/signals";
import type { FuseOptions, SegmentOptions } from "pulselab";
import { change, merged, type Settings, type Tool } from "./settings.js";

/** Options that apply to one image or stack, with their history. */
export class Edits<T extends object> {
  readonly #history = signal<T[]>([]);
  readonly #saved = signal<T>();
  #adjusted?: T;
  readonly current = computed(() => this.#history.value.at(-1) ?? ({} as T));
  readonly canUndo = computed(() => this.#history.value.length > 0);

  get isUnsaved(): boolean {
    const { strokes, retouch } = this.current.value as SegmentOptions & FuseOptions;
    return Boolean(strokes || retouch) && this.current.value !== this.#saved.value;
  }

  apply(changes: T): void {
    this.replace(merged(this.current.value, changes));
  }

  /** As `apply`, but a run of these, such as a slider gives, is undone as one. */
  adjust(changes: T): void {
    const edits = merged(this.current.value, changes);
    const isRun = this.current.value === this.#adjusted;
    this.#history.value = [...this.#history.value.slice(0, isRun ? -1 : undefined), edits];
    this.#adjusted = edits;
  }

  /** Removes an option that no longer means anything, so that undo cannot bring it back. */
  forget(option: keyof T): void {
    if (!this.#history.value.some((edits) => option in edits)) return;
    const wasSaved = !this.isUnsaved;
    this.#history.value = this.#history.value.map((edits) => merged(edits, { [option]: undefined } as T));
    if (wasSaved) this.markSaved();
  }

  replace(edits: T): void {
    this.#history.value = [...this.#history.value, edits];
  }

  undo(): void {
    this.#history.value = this.#history.value.slice(0, -1);
  }

  markSaved(): void {
    this.#saved.value = this.current.value;
  }
}

export type SavedEdits = { [K in Tool]?: Record<string, Settings[K]> };

const all = { segment: new Map<string, Edits<SegmentOptions>>(), fuse: new Map<string, Edits<FuseOptions>>() };
const every = (): Edits<object>[] => [...all.segment.values(), ...all.fuse.values()];

export function editsOf<K extends Tool>(tool: K, path: string): Edits<Settings[K]> {
  const byPath = all[tool] as Map<string, Edits<Settings[K]>>;
  if (!byPath.has(path)) byPath.set(path, new Edits());
  return byPath.get(path)!;
}

/** A level and fixed parameters belong to one network, so they go when it does. */
export function forgetTuning(): void {
  change({ segment: { level: undefined, parameters: undefined } });
  for (const edits of all.segment.values()) {
    edits.forget("level");
    edits.forget("parameters");
  }
}

export const hasUnsavedEdits = (): boolean => every().some((edits) => edits.isUnsaved);

/** Forgets the edits of images that are being closed. Those that were loaded ahead of their images stay. */
export function forgetEdits(paths: string[]): void {
  for (const byPath of Object.values(all)) for (const path of paths) byPath.delete(path);
}

export function markAllSaved(): void {
  for (const edits of every()) edits.markSaved();
}

export function listEdits(): SavedEdits {
  const listed = <T extends object>(byPath: Map<string, Edits<T>>): Record<string, T> =>
    Object.fromEntries(
      [...byPath].filter(([, edits]) => edits.canUndo.value).map(([path, edits]) => [path, edits.current.value]),
    );
  return { segment: listed(all.segment), fuse: listed(all.fuse) };
}

export function restoreEdits(saved: SavedEdits): void {
  for (const tool of ["segment", "fuse"] as const) {
    for (const [path, options] of Object.entries(saved[tool] ?? {})) {
      editsOf(tool, path).replace(options);
      editsOf(tool, path).markSaved();
    }
  }
}
