import { render } from "preact";
import { App } from "./app.js";
import { listenForFiles } from "./drop.js";
import { naturally } from "./files/names.js";
import { keepOffline } from "./offline.js";
import { drawing, nextTask } from "./state/activity.js";
import { hasUnsavedEdits } from "./state/edits.js";
import { followLink } from "./state/link.js";
import { attempt } from "./state/notices.js";
import { loadDefaults } from "./state/settings.js";
import { figure } from "./ui/format.js";

/** The smallest module that needs SIMD: it declares the type of a function that takes a v128. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0);

/** A task for each slow step, so that they add up to no long one, now or at the first drop. */
async function start(): Promise<void> {
  for (const step of [() => render(<App />, root), () => figure(0), () => naturally("", "")]) {
    await nextTask();
    step();
  }
}

const root = document.getElementById("app")!;

if (typeof WebAssembly === "object" && WebAssembly.validate(SIMD_PROBE)) {
  void attempt(() => Promise.all([followLink(), loadDefaults()])).then(keepOffline);
  void drawing.during(start);
  listenForFiles();
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedEdits()) event.preventDefault();
  });
} else {
  render(
    <main class="empty">
      <h1>This browser cannot run pulselab</h1>
      <p>
        pulselab needs WebAssembly with SIMD. Use a recent Chrome, Edge, Firefox or Safari. If this is one, a security
        setting such as Lockdown Mode may have turned WebAssembly off.
      </p>
    </main>,
    root,
  );
}
