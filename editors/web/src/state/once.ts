import { effect } from "@preact/signals";

/** Does it as soon as the condition holds, outside the update that made it hold. */
export function once(condition: () => boolean, action: () => void): void {
  effect(function (this: { dispose(): void }) {
    if (!condition()) return;
    this.dispose();
    setTimeout(action);
  });
}
