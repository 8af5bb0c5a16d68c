import { render } from "preact";
import { App } from "./app.js";
import { listenForFiles } from "./drop.js";
import { keepOffline } from "./offline.js";
import { drawing, nextTask } from "./state/activity.js";
import { hasUnsavedEdits } from "./state/edits.js";
import { followLink } from "./state/link.js";
import { attempt } from "./state/notices.js";
import { loadDefaults } from "./state/settings.js";

/** The smallest module that needs SIMD: it declares the type of a function that takes a v128. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0);

const root = document.getElementById("app")!;

if (typeof WebAssembly === "object" && WebAssembly.validate(SIMD_PROBE)) {
  void attempt(() => Promise.all([followLink(), loadDefaults()])).then(keepOffline);
  // In a task of its own, so that loading the script and rendering do not add up to a long one.
  void drawing.during(() => nextTask().then(() => render(<App />, root)));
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
