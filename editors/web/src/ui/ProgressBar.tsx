import type { JSX } from "preact";
import { building } from "../python/client";
import { Icon } from "./Icon";

/** What the building worker is doing, with the button that ends it. */
export function ProgressBar({ activity, onStop }: { activity: string; onStop: () => void }): JSX.Element {
  const { caption, fraction } = building.progress.value ?? { caption: activity, fraction: null };
  return (
    <div class="progress">
      <div>
        <span>{caption}…</span>
        <div
          class={fraction === null ? "track endless" : "track"}
          role="progressbar"
          aria-label={caption}
          aria-valuenow={fraction === null ? undefined : Math.round(fraction * 100)}
        >
          <div style={fraction === null ? undefined : { width: `${fraction * 100}%` }} />
        </div>
      </div>
      {building.isReady.value && (
        <button onClick={onStop}>
          <Icon name="stop" /> Stop
        </button>
      )}
    </div>
  );
}
