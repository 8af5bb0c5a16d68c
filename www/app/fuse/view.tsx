import type { JSX } from "preact";
import type { Format, Fusion, FusionLayer } from "pulselab";
import { EXTENSIONS, fitsPng } from "../files/formats.js";
import { withoutExtension } from "../files/names.js";
import { Empty } from "../home/pickers.js";
import { framesIn, fuseSources } from "../state/library.js";
import { Button } from "../ui/buttons.js";
import { Downloads, type Offer } from "../ui/downloads.js";
import { Status } from "../ui/status.js";
import { type ToolChoice, Tools, Workspace } from "../ui/workspace.js";
import { Preview } from "../viewer/frames.js";
import { type Fuser, fuser } from "./model.js";
import { Panel } from "./panel.js";
import { Placer } from "./placer.js";
import { layerOf, ShowPicker, Stage } from "./stage.js";

const TOOLS: ToolChoice<Fuser["tool"]["value"]>[] = [
  { name: "move", icon: "move", label: "Move" },
  { name: "retouch", icon: "object", label: "Retouch" },
];

function offersOf(model: Fuser): Offer<Fusion>[] {
  const result = model.job.result.value;
  const offer = (label: string, layer: FusionLayer, format: Format): Offer<Fusion> => ({
    label,
    name: `${withoutExtension(model.files[0].name)}-${layer.kind}.${EXTENSIONS[format]}`,
    make: (fusion) => fusion.export(layer, { format }),
  });
  const formats: Format[] = !result || fitsPng(result.layout) ? ["png", "tiff", "jpeg"] : ["tiff", "jpeg"];
  const shown = result && layerOf(model, result);
  return [
    ...formats.map((format) => offer(`Result, ${format.toUpperCase()}`, { kind: "fused" }, format)),
    ...(result?.preset === "focus" ? [offer("Depth map, PNG", { kind: "depth" }, "png")] : []),
    ...(shown && shown.kind !== "fused" && shown.kind !== "depth" ? [offer("This view, TIFF", shown, "tiff")] : []),
  ];
}

export function FuseView(): JSX.Element {
  const frames = framesIn(fuseSources.value);
  if (frames.length > 1) return <Fusing key={fuser.value} model={fuser.value} />;
  return frames.length ? (
    <Empty title="Drop another image of the scene">It will be fused with {frames[0].name}.</Empty>
  ) : (
    <Empty title="Drop images to fuse" sample="flowers">
      Two or more frames of one scene in different focus, or one scene through two sensors.
    </Empty>
  );
}

function Fusing({ model }: { model: Fuser }): JSX.Element {
  const { job, tool, edits } = model;
  const result = job.result.value;
  if (model.placing.value) return <Placer model={model} />;

  const canBePlaced =
    model.used.value.length === 2 && (job.error.value as { code?: string } | undefined)?.code === "size-mismatch";
  return (
    <Workspace
      title="Fuse"
      toolbar={
        <>
          <Tools tools={TOOLS} chosen={tool} edits={edits} />
          <ShowPicker model={model} />
        </>
      }
      panel={<Panel model={model} />}
      footer={<Downloads job={job} offers={offersOf(model)} edits={edits} />}
    >
      {result ? (
        <Stage model={model} result={result} />
      ) : (
        <Preview files={model.files} frames={model.frames} frame={model.frame.value} job={job} camera={model.camera} />
      )}
      <Status job={job}>
        {canBePlaced && <Button onClick={() => (model.placing.value = true)}>Line them up</Button>}
      </Status>
    </Workspace>
  );
}
