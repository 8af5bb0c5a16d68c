import type { ComponentType, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { batchJob } from "./batch/plan.js";
import { BatchView } from "./batch/view.js";
import { CompareView } from "./compare/view.js";
import { dragging, dropPrompt } from "./drop.js";
import { FuseView } from "./fuse/view.js";
import { Home } from "./home/home.js";
import { openPicked } from "./home/pickers.js";
import { opening } from "./open.js";
import { SegmentView } from "./segment/view.js";
import { segmentSources, type View, view } from "./state/library.js";
import { dismiss, notices } from "./state/notices.js";
import { useWaited } from "./state/patience.js";
import { defaults } from "./state/settings.js";
import { FileButton, IconButton } from "./ui/buttons.js";

const SCREENS: Record<View, [tab: string, screen: ComponentType]> = {
  home: ["", Home],
  segment: ["Segment", SegmentView],
  fuse: ["Fuse", FuseView],
  batch: ["Batch", BatchView],
  "compare-segment": ["Compare", CompareView],
  "compare-fuse": ["Compare", CompareView],
  optimiser: ["Compare", CompareView],
};

export function App(): JSX.Element {
  const [tab, Screen] = SCREENS[view.value];
  const main = useRef<HTMLElement>(null);
  const isFirst = useRef(true);
  useEffect(() => {
    document.title = tab ? `${tab} · pulselab` : "pulselab";
    main.current!.scrollTop = 0;
    // What had the focus may have gone with the last view.
    if (!isFirst.current && document.activeElement === document.body) main.current!.focus();
    isFirst.current = false;
  }, [tab]);
  return (
    <>
      <Bar current={tab} />
      <main ref={main} tabIndex={-1}>
        {(!tab || defaults.value) && <Screen />}
      </main>
      <Messages />
    </>
  );
}

function Bar({ current }: { current: string }): JSX.Element {
  const comparesFusion = view.value === "fuse" || (view.value !== "segment" && batchJob.value === "fuse");
  const tabs: View[] = ["segment", "fuse", "batch", comparesFusion ? "compare-fuse" : "compare-segment"];
  return (
    <header class="bar">
      <button type="button" class="quiet brand" title="Back to the start" onClick={() => (view.value = "home")}>
        <img src="icon.svg" alt="" draggable={false} width={26} height={26} />
        <span class="wide-only">pulselab</span>
      </button>
      <nav aria-label="Tools">
        {tabs.map((target) => {
          const [tab] = SCREENS[target];
          return (
            <button
              key={tab}
              type="button"
              class="quiet"
              aria-current={tab === current ? "page" : undefined}
              onClick={() => tab === current || (view.value = target)}
            >
              {tab}
            </button>
          );
        })}
      </nav>
      <div class="row" style={{ visibility: current ? "visible" : "hidden" }}>
        {view.value === "segment" && <small class="ellipsis wide-only">{segmentSources.value[0]?.path}</small>}
        <FileButton pick="files" look="quiet" icon="image" onFiles={openPicked}>
          <span class="wide-only">Open images</span>
        </FileButton>
      </div>
    </header>
  );
}

function Opening(): JSX.Element | null {
  return useWaited() ? (
    <div class="opening floating row" role="status">
      <span class="spinner" /> Opening…
      <IconButton icon="close" label="Stop opening" onClick={() => opening.value?.abort()} />
    </div>
  ) : null;
}

function Messages(): JSX.Element {
  return (
    <aside aria-label="Messages">
      <div class="notices" aria-live="polite">
        {notices.value.map((notice) => (
          <div
            key={notice.text}
            class={`notice floating ${notice.tone}`}
            role={notice.tone === "error" ? "alert" : undefined}
          >
            <div>
              {notice.text}
              {notice.details && (
                <ul class="hint" tabIndex={0}>
                  {notice.details.map((line, index) => (
                    <li key={index}>{line}</li>
                  ))}
                </ul>
              )}
            </div>
            <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
          </div>
        ))}
      </div>
      {opening.value && <Opening />}
      {dragging.value && <div class="veil">{dropPrompt()}</div>}
    </aside>
  );
}
