import { computed, type ReadonlySignal, untracked } from "@preact/signals";

/** Holds workers, which `close` ends. */
export interface Closable {
  close(): void;
}

const open = new Map<object, Closable>();

/** A model of some images. It is made when first used, outlives its view, and is replaced when the images are. */
export function modelOf<Input, Model extends Closable>(
  input: ReadonlySignal<Input>,
  make: (input: Input) => Model,
): ReadonlySignal<Model> {
  const model: ReadonlySignal<Model> = computed(() => {
    const images = input.value;
    return untracked(() => {
      open.get(model)?.close();
      const made = make(images);
      open.set(model, made);
      return made;
    });
  });
  return model;
}

/** Ends the work of every model at once, whether or not its view is shown. Their inputs must change next. */
export function closeModels(): void {
  for (const model of open.values()) model.close();
  open.clear();
}
