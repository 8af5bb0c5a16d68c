// The whole window takes drops and pastes.
import { signal } from "@preact/signals";
import { setTruth, takesTruth } from "./compare/truth.js";
import { transferred } from "./files/intake.js";
import { open } from "./open.js";
import { attempt } from "./state/notices.js";
import { isSettingsFile } from "./state/settings-file.js";

export const dragging = signal(false);
let dragged = 0;

export const dropPrompt = (): string => (takesTruth(dragged) ? "Drop to use as the truth mask" : "Drop to open");

function receive(event: Event, transfer: DataTransfer | null): void {
  if (!transfer?.types.includes("Files")) return;
  event.preventDefault();
  const incoming = transferred(transfer);
  if (!takesTruth(transfer.files.length)) return void open(incoming);
  void attempt(async () => {
    // The one thing that was dropped may be a folder, or settings.
    const found = await incoming;
    return found.length === 1 && !isSettingsFile(found[0]) ? setTruth(found[0].file) : open(found);
  });
}

export function listenForFiles(): void {
  let entered: EventTarget | null;
  addEventListener("dragenter", ({ target, dataTransfer }) => {
    entered = target;
    dragged = dataTransfer?.items.length ?? 0;
    dragging.value = dataTransfer?.types.includes("Files") ?? false;
  });
  addEventListener("dragleave", ({ target }) => {
    if (target === entered) dragging.value = false;
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    // Even a dropped link must not take the user away from their work.
    event.preventDefault();
    dragging.value = false;
    receive(event, event.dataTransfer);
  });
  addEventListener("paste", (event) => receive(event, event.clipboardData));
}
