import type { ComponentChildren, JSX } from "preact";
import { picked } from "../files/intake.js";
import { open } from "../open.js";
import { view } from "../state/library.js";
import { Button, FileButton } from "../ui/buttons.js";
import { openSample, SAMPLES } from "./samples.js";

export const openPicked = (files: File[]): void => void open(picked(files));

export function Pickers({ children }: { children?: ComponentChildren }): JSX.Element {
  return (
    <div class="row">
      <FileButton pick="files" look="primary" icon="image" onFiles={openPicked}>
        Choose images
      </FileButton>
      <FileButton pick="folder" icon="folder" onFiles={openPicked}>
        Choose a folder
      </FileButton>
      {children}
    </div>
  );
}

interface EmptyProps {
  title: string;
  heading?: "h1" | "h2";
  sample?: string;
  children: ComponentChildren;
}

/** A view that has no images yet. */
export function Empty({ title, heading: Heading = "h1", sample, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Heading>{title}</Heading>
      <p class="hint">{children}</p>
      <Pickers>
        {sample && (
          <Button onClick={() => openSample({ ...SAMPLES.find(({ name }) => name === sample)!, view: view.value })}>
            Try a sample
          </Button>
        )}
      </Pickers>
    </div>
  );
}
