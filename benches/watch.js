/**
 * Runs in the page. `window.nextShown()` gives when the user next acts, and when the browser presents
 * the frame in which the page has caught up. `window.longestTask` is 0 unless a task passed 50 ms.
 */
export function watch() {
  let acted, mark, resolve;
  window.nextShown = () => {
    acted = undefined;
    return new Promise((settle) => (resolve = settle));
  };
  for (const type of ["drop", "pointerup", "keydown"]) {
    addEventListener(type, () => (acted = performance.now()), { capture: true });
  }

  // A browser tells when it presented marked text, but not a canvas. So a dot goes into the same frame.
  new MutationObserver(() => {
    mark?.remove();
    mark = undefined;
    if (document.documentElement.dataset.state !== "ready" || acted === undefined) return;
    mark = Object.assign(document.createElement("div"), { textContent: ".", elementTiming: "shown" });
    Object.assign(mark.style, { position: "fixed", top: 0, left: 0 });
    document.body.append(mark);
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  new PerformanceObserver((list) => {
    const entry = list.getEntries().find(({ element }) => element === mark);
    if (entry) resolve({ acted, shown: entry.renderTime });
  }).observe({ type: "element" });

  window.longestTask = 0;
  new PerformanceObserver((list) => {
    window.longestTask = Math.max(window.longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}
