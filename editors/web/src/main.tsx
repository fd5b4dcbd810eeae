import { effect } from "@preact/signals";
import { render } from "preact";
import { registerSW } from "virtual:pwa-register";
import { building, editing } from "./python/client";
import { openLinkInAddress } from "./state/importing";
import { refreshFromStorage, unsaved, work } from "./state/library";
import { analysing, compiling } from "./state/results";
import { followRun } from "./state/run";
import { App } from "./ui/App";
import "./styles/index.css";

function once(condition: () => boolean, action: () => void): void {
  effect(function (this: { dispose(): void }) {
    if (!condition()) return;
    this.dispose();
    setTimeout(action);
  });
}

addEventListener("hashchange", () => void openLinkInAddress());
addEventListener("storage", refreshFromStorage);
addEventListener("beforeunload", (event) => {
  if (unsaved.value.size) event.preventDefault();
});
effect(() => {
  document.title = `${work.value.title} · ic11 playground`;
});

await openLinkInAddress();
render(<App />, document.body);

// In turn, so that the first IC10 has the network to itself, and the rest finds its files in the browser's cache.
compiling.start();
followRun();
once(
  () => building.isReady.value,
  () => analysing.start(),
);
once(() => editing.isReady.value, registerSW);
