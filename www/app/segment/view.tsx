import type { JSX } from "preact";
import type { ExportLayer, Segmentation } from "pulselab";
import { EXTENSIONS, formatOf } from "../files/formats.js";
import { withoutExtension } from "../files/names.js";
import { forSpreadsheets } from "../files/save.js";
import { Empty } from "../home/pickers.js";
import { segmentSources } from "../state/library.js";
import { Downloads, type Offer } from "../ui/downloads.js";
import { optionsOf, Select } from "../ui/fields.js";
import { Status } from "../ui/status.js";
import { type ToolChoice, Tools, Workspace } from "../ui/workspace.js";
import { look, type Segmenter, segmenter, type ToolName } from "./model.js";
import { Objects } from "./objects.js";
import { Panel } from "./panel.js";
import { SHOWS, Stage } from "./stage.js";

const TOOLS: ToolChoice<ToolName>[] = [
  { name: "select", icon: "move", label: "Select" },
  { name: "object", icon: "object", label: "Object" },
  { name: "background", icon: "background", label: "Background" },
  { name: "region", icon: "region", label: "Region" },
  { name: "remove", icon: "remove", label: "Remove" },
];

function offersOf({ files, frames }: Segmenter): Offer<Segmentation>[] {
  const stem = withoutExtension(files[0].name);
  const image = (title: string, layer: ExportLayer): Offer<Segmentation> => {
    const format = formatOf(layer, frames.length);
    return {
      label: `${title}, ${format.toUpperCase()}`,
      name: `${stem}-${layer}.${EXTENSIONS[format]}`,
      make: (result) => result.export(layer, { format }),
    };
  };
  return [
    image("Mask", "mask"),
    { label: "Table, CSV", name: `${stem}-objects.csv`, make: async (result) => forSpreadsheets(await result.csv()) },
    image("Overlay", "overlay"),
    image("Labels", "labels"),
  ];
}

export function SegmentView(): JSX.Element {
  if (segmentSources.value.length) return <Segmenting model={segmenter.value} />;
  return (
    <Empty title="Drop an image to segment" sample="cells">
      Its objects are outlined, counted and measured. A multi-page file or a DICOM series is read as a volume.
    </Empty>
  );
}

function Segmenting({ model }: { model: Segmenter }): JSX.Element {
  const { job, tool, show, edits } = model;
  const result = job.result.value;

  return (
    <Workspace
      title="Segment"
      toolbar={
        <>
          <Tools tools={TOOLS} chosen={tool} edits={edits} />
          <div class="row pickers">
            <Select
              label="Show"
              value={show.value}
              options={optionsOf(SHOWS)}
              onChange={(next) => (show.value = next)}
            />
          </div>
        </>
      }
      drawer={look.table.value && result && <Objects model={model} result={result} />}
      panel={<Panel model={model} />}
      footer={<Downloads job={job} offers={offersOf(model)} edits={edits} />}
    >
      <Stage key={model} model={model} />
      <Status job={job} />
    </Workspace>
  );
}
