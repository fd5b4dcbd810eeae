import { effect } from "@preact/signals";
import { render } from "preact";
import { building, editing } from "./python/client";
import { download, openLinkInAddress } from "./state/importing";
import { refreshFromStorage, unsaved, work } from "./state/library";
import { once } from "./state/once";
import { analysing, compiling } from "./state/results";
import { followRun, hasErrors, stepLine } from "./state/run";
import { followUpdates } from "./state/updates";
import { App } from "./ui/App";
import "./styles/index.css";

addEventListener("hashchange", () => void openLinkInAddress());
addEventListener("storage", refreshFromStorage);
// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", refreshFromStorage);
addEventListener("keydown", (event) => {
  const isSave = (event.ctrlKey || event.metaKey) && !event.altKey && event.key === "s";
  const isStep = event.key === "F10" && !event.shiftKey;
  if (isSave || isStep) event.preventDefault();
  if (isSave) download();
  if (isStep && !hasErrors.value) stepLine();
});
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
once(() => editing.isReady.value, followUpdates);
