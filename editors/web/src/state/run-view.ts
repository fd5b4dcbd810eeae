// What the user has asked to see of the run, and where it is to stop. It lasts through resets and edits.
import { batch, signal, type Signal } from "@preact/signals";
import type { RunView } from "../python/protocol";
import { byValue } from "./by-value";
import { visit } from "./library";

export const breakpoints = signal<RunView["breakpoints"]>({});
export const plotted = signal<string[]>([]);
export const opened = signal<string[]>([]);
export const chosenThread = signal<number | null>(null);

export const runView = byValue<RunView>(() => ({
  breakpoints: breakpoints.value,
  plots: plotted.value,
  opened: opened.value,
  thread: chosenThread.value,
}));

export function toggle(list: Signal<string[]>, entry: string): void {
  list.value = list.value.includes(entry) ? list.value.filter((each) => each !== entry) : [...list.value, entry];
}

visit.subscribe(() =>
  batch(() => {
    breakpoints.value = {};
    plotted.value = [];
    opened.value = [];
    chosenThread.value = null;
  }),
);
