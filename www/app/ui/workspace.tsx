// The frame that Segment and Fuse share: the image, with a toolbar over it and a panel beside it.
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { drawing, nextTask } from "../state/activity.js";
import type { Edits } from "../state/edits.js";
import { IconButton } from "./buttons.js";
import { Slider } from "./fields.js";
import { Icon, type IconName } from "./icons.js";

interface Parts {
  title: string;
  toolbar: ComponentChildren;
  /** The viewers, and what floats over them. */
  children: ComponentChildren;
  drawer?: ComponentChildren;
  panel: ComponentChildren;
  footer: ComponentChildren;
}

export function Workspace({ title, toolbar, children, drawer, panel, footer }: Parts): JSX.Element {
  // The panel follows in a task of its own, since rendering both at first use makes a long one.
  const hasPanel = useSignal(false);
  useLayoutEffect(() => void drawing.during(() => nextTask().then(() => (hasPanel.value = true))), []);
  return (
    <div class="workspace">
      <h1 class="unseen">{title}</h1>
      <div class="stage">
        <div class="toolbar">{toolbar}</div>
        <div class="views">{children}</div>
      </div>
      {drawer}
      <section class="panel" aria-label="Result and settings">
        <div>{hasPanel.value && panel}</div>
        <footer>{footer}</footer>
      </section>
    </div>
  );
}

/** What the result is, in a few large words and a few small ones. */
export function Headline({ text, children }: { text: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div role="status">
      <h2 class="headline">{text}</h2>
      <p class="hint">{children}</p>
    </div>
  );
}

export interface ToolChoice<Name> {
  name: Name;
  icon: IconName;
  label: string;
}

interface ToolsProps<Name> {
  tools: ToolChoice<Name>[];
  chosen: Signal<Name>;
  edits: Pick<Edits<object>, "canUndo" | "undo">;
}

export function Tools<Name extends string>({ tools, chosen, edits }: ToolsProps<Name>): JSX.Element {
  useLayoutEffect(() => {
    function undo(event: KeyboardEvent): void {
      const isTyping = (event.target as Element).matches("[type=number], [type=text]");
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || isTyping) return;
      event.preventDefault();
      edits.undo();
    }
    addEventListener("keydown", undo);
    return () => removeEventListener("keydown", undo);
  }, [edits]);
  return (
    <div class="row" role="group" aria-label="Tools">
      {tools.map(({ name, icon, label }) => (
        <button
          key={name}
          type="button"
          class="quiet"
          title={label}
          aria-pressed={name === chosen.value}
          onClick={() => (chosen.value = name)}
        >
          <Icon name={icon} />
          <span>{label}</span>
        </button>
      ))}
      <IconButton icon="undo" label="Undo" disabled={!edits.canUndo.value} onClick={() => edits.undo()} />
    </div>
  );
}

/** A line over the image that says what to do or what is shown. `brush` is the radius on screen of one in hand. */
export function Coach({ brush, children }: { brush?: Signal<number>; children: ComponentChildren }): JSX.Element {
  return (
    <div class="coach floating">
      <p>{children}</p>
      {brush && (
        <Slider label="Brush" min={1} max={80} value={brush.value} onChange={(radius) => (brush.value = radius)} />
      )}
    </div>
  );
}
