import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { forgetTuning, markAllSaved } from "../state/edits.js";
import { currentLink } from "../state/link.js";
import { acknowledge } from "../state/notices.js";
import { chosen, reset, type Tool } from "../state/settings.js";
import { loadSettings, settingsFile } from "../state/settings-file.js";
import { download } from "../files/save.js";
import { Button, FileButton } from "./buttons.js";
import { Section } from "./fields.js";

/** Shown while any setting differs from its default, since settings outlast a drop. */
export function Reset({ tool }: { tool: Tool }): JSX.Element | null {
  function resetAll(): void {
    batch(() => {
      if (tool === "segment") forgetTuning();
      reset(tool);
    });
  }
  return chosen.value[tool] ? (
    <p class="hint">
      Settings have been changed.{" "}
      <button type="button" class="link" onClick={resetAll}>
        Reset settings
      </button>
    </p>
  ) : null;
}

function save(): void {
  void download("pulselab-settings.json", settingsFile());
  markAllSaved();
}

async function copyLink(): Promise<void> {
  await navigator.clipboard.writeText(currentLink());
  acknowledge("Link copied. It holds the settings, and no image.");
}

export function Keeping(): JSX.Element {
  return (
    <Section title="Save and share settings">
      <div class="row">
        <Button onClick={save}>Save</Button>
        <FileButton pick="file" onFiles={([file]) => loadSettings(file)}>
          Load
        </FileButton>
        {navigator.clipboard && (
          <Button icon="link" onClick={copyLink}>
            Copy link
          </Button>
        )}
      </div>
      <p class="hint">
        The file holds your strokes too. Load also reads the settings from an image that pulselab made.
      </p>
    </Section>
  );
}
