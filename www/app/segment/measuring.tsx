// The settings that say what is counted, and in which units. Segment and Batch share them.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Cleanup, PixelSize } from "pulselab";
import { change, settings } from "../state/settings.js";
import { NumberField, Section, Select, Toggle } from "../ui/fields.js";
import { counted, figure } from "../ui/format.js";

const UNITS = ["nm", "µm", "mm", "cm", "m", "in"];

export function CleanupSection(): JSX.Element {
  const { fillHoles, split, dropEdge, minArea, maxArea } = settings.value.segment.cleanup;
  const set = (cleanup: Cleanup): void => change({ segment: { cleanup } });
  const steps = [fillHoles, split, dropEdge, minArea, maxArea].filter(Boolean).length;
  return (
    <Section title="Clean up" note={steps ? counted(steps, "step") : undefined}>
      <Toggle label="Split touching objects" value={split} onChange={(split) => set({ split })} />
      <Toggle label="Fill holes" value={fillHoles} onChange={(fillHoles) => set({ fillHoles })} />
      <Toggle label="Drop objects at the edge" value={dropEdge} onChange={(dropEdge) => set({ dropEdge })} />
      <NumberField
        label="Smallest area"
        unit="px"
        placeholder="any"
        value={minArea || undefined}
        onChange={(minArea) => set({ minArea })}
      />
      <NumberField
        label="Largest area"
        unit="px"
        placeholder="any"
        value={maxArea ?? undefined}
        onChange={(maxArea) => set({ maxArea })}
      />
    </Section>
  );
}

/** The unit that was picked before any size was typed. */
const pickedUnit = signal("µm");

export function ScaleSection({ fromFile, isStack }: { fromFile?: PixelSize; isStack: boolean }): JSX.Element {
  const typed = settings.value.segment.pixelSize;
  const size = typed ?? fromFile;
  const unit = size?.unit ?? pickedUnit.value;
  const set = (pixelSize?: PixelSize): void => change({ segment: { pixelSize } });
  function setUnit(next: string): void {
    pickedUnit.value = next;
    if (size) set({ ...size, unit: next });
  }
  // A height that was the width follows it.
  const withWidth = (x: number): PixelSize => ({ ...size, unit, x, y: size && size.y !== size.x ? size.y : x });
  return (
    <Section
      title="Real units"
      note={size && `${figure(size.x)} ${unit} a pixel, ${typed ? "typed" : "from the file"}`}
    >
      <NumberField
        label="Pixel width"
        unit={unit}
        placeholder="unknown"
        value={size?.x}
        onChange={(x) => set(x === undefined ? undefined : withWidth(x))}
      />
      {size && (
        <NumberField
          label="Pixel height"
          unit={unit}
          value={size.y}
          onChange={(y) => set({ ...size, y: y ?? size.x })}
        />
      )}
      {isStack && (
        <NumberField
          label="Slice spacing"
          unit={unit}
          placeholder="unknown"
          disabled={!size}
          value={size?.z}
          onChange={(z) => set({ ...size!, z })}
        />
      )}
      <Select
        label="Unit"
        value={unit}
        options={[...new Set([...UNITS, unit])].map((name) => [name, name])}
        onChange={setUnit}
      />
    </Section>
  );
}
