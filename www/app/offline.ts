import { signal } from "@preact/signals";
import { sampleUrls } from "./home/samples.js";
import { isReady, until } from "./state/activity.js";
import { items } from "./state/library.js";

const DECODERS = import.meta.glob<string>(["../../pkg/pulselab-*.wasm", "../../pkg/libheif.*"], {
  query: "?url",
  import: "default",
  eager: true,
});

/**
 * Installs the service worker, which keeps the files that the page has already loaded. The samples
 * and the decoders of rarer formats are larger than all those, so their copies wait for a first result.
 */
export async function keepOffline(): Promise<void> {
  // Only secure origins have service workers, and a private window may refuse one. The page works without.
  const registration =
    import.meta.env.PROD && (await navigator.serviceWorker?.register("sw.js").catch(() => undefined));
  if (!registration) return;
  const controlled = signal(Boolean(navigator.serviceWorker.controller));
  navigator.serviceWorker.addEventListener("controllerchange", () => (controlled.value = true));
  await until(() => controlled.value && items.value.length && isReady());
  await Promise.allSettled(
    [...sampleUrls(), ...Object.values(DECODERS)].map(async (url) => (await fetch(url, { priority: "low" })).blob()),
  );
}
