// The service worker serves the version that it has, until the user takes the one that waits behind it.
import { signal } from "@preact/signals";
import { registerSW } from "virtual:pwa-register";

/** While a new version waits: what takes it, and reloads every tab of the old one. */
export const takeUpdate = signal<(() => void) | null>(null);

export function followUpdates(): void {
  const activate = registerSW({
    onNeedRefresh() {
      navigator.serviceWorker.addEventListener("controllerchange", () => location.reload(), { once: true });
      takeUpdate.value = () => void activate();
    },
    // Workbox would not call this in the tab of a first visit, so the listener above reloads.
    onNeedReload: () => undefined,
    onRegisteredSW(_, registration) {
      // A pinned tab is never loaded again. Without a network there is nothing to find.
      addEventListener("focus", () => void registration?.update().catch(() => undefined));
    },
  });
}
