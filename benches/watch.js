/**
 * Runs in the page. `window.started` waits until it is first ready. Once it has caught up with the user's
 * next act, `window.nextShown()` gives the time of that act, and of the frame that showed the last change.
 * `window.longestTask` is 0 unless a task passed 50 ms.
 */
export function watch() {
  let acted, mark, shown, resolve, start;
  window.started = new Promise((done) => (start = done));
  window.nextShown = () => {
    mark?.remove();
    acted = shown = mark = undefined;
    return new Promise((done) => (resolve = done));
  };
  for (const type of ["drop", "pointerup", "keydown"]) {
    addEventListener(type, () => (acted = performance.now()), { capture: true });
  }

  // A browser tells when it presented marked text, but not a canvas. So a dot goes with each change.
  function changed() {
    if (acted === undefined) return;
    mark?.remove();
    shown = undefined;
    mark = Object.assign(document.createElement("div"), { textContent: ".", elementTiming: "shown" });
    Object.assign(mark.style, { position: "fixed", top: 0, left: 0 });
    document.body.append(mark);
  }
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    changed();
  };
  function settle() {
    if (document.documentElement.dataset.state !== "ready") return;
    start();
    if (shown) resolve({ acted, shown });
  }
  addEventListener("DOMContentLoaded", () => {
    const anything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(changed).observe(document.getElementById("app"), anything);
    new MutationObserver(settle).observe(document.documentElement, { attributes: true });
  });
  new PerformanceObserver((list) => {
    shown ??= list.getEntries().find(({ element }) => element === mark)?.renderTime;
    settle();
  }).observe({ type: "element" });

  window.longestTask = 0;
  new PerformanceObserver((list) => {
    window.longestTask = Math.max(window.longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}
