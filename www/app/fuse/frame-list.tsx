import type { JSX } from "preact";
import { picked } from "../files/intake.js";
import { open } from "../open.js";
import { Button, FileButton, IconButton } from "../ui/buttons.js";
import { Section } from "../ui/fields.js";
import type { Fuser } from "./model.js";

export function FrameList({ model }: { model: Fuser }): JSX.Element {
  const used = model.used.value;
  const unused = model.frames.map((_, frame) => frame).filter((frame) => !used.includes(frame));
  const fused = model.job.result.value?.frames;

  function move(frame: number, by: number): void {
    model.picked.value = frame;
    const place = used.indexOf(frame);
    if (used[place + by] !== undefined) model.use(used.with(place, used[place + by]).with(place + by, frame));
  }

  function include(frame: number): void {
    const after = used.findIndex((other) => other > frame);
    model.use(used.toSpliced(after < 0 ? used.length : after, 0, frame));
  }

  // A frame that is left out keeps its place in the list, so that its box stays under the pointer.
  const listed = [...used];
  for (const frame of unused) listed.splice(listed.indexOf(frame - 1) + 1, 0, frame);

  return (
    <Section title="Frames" note={unused.length ? `${used.length} of ${listed.length}` : String(used.length)} open>
      <ol class="frames">
        {listed.map((frame) => {
          const { name } = model.frames[frame];
          const isUsed = used.includes(frame);
          const isPicked = frame === model.frame.value;
          const { leftOut, colour } = fused?.find((one) => one.frame === frame) ?? {};
          return (
            <li key={frame}>
              <input
                type="checkbox"
                aria-label={`Use ${name}`}
                checked={isUsed}
                hidden={listed.length === 2}
                disabled={isUsed && used.length <= 2}
                onChange={() => (isUsed ? model.use(used.filter((other) => other !== frame)) : include(frame))}
              />
              <button
                type="button"
                class="quiet name"
                title={name}
                aria-pressed={isPicked}
                disabled={!isUsed || Boolean(leftOut)}
                onClick={() => (model.picked.value = frame)}
              >
                {colour && model.show.value === "origin" && (
                  <span class="swatch" style={{ background: `rgb(${colour})` }} />
                )}
                <span class="ellipsis">{name}</span>
              </button>
              {isPicked && used.length > 2 && (
                <>
                  <IconButton icon="up" label={`Move ${name} up`} onClick={() => move(frame, -1)} />
                  <IconButton icon="down" label={`Move ${name} down`} onClick={() => move(frame, 1)} />
                </>
              )}
              {leftOut && <p class="hint problem">Left out: {leftOut}</p>}
            </li>
          );
        })}
      </ol>
      <div class="row">
        <FileButton pick="files" icon="plus" onFiles={(files) => open(picked(files), { add: true })}>
          Add frames
        </FileButton>
        {used.length > 2 && <Button onClick={() => model.use(used.toReversed())}>Reverse</Button>}
      </div>
    </Section>
  );
}
