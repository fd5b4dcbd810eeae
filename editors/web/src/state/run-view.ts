// What the user has asked to see of the run, and where it is to stop. It lasts through resets, edits and reloads.
import { batch, effect, signal, type Signal } from "@preact/signals";
import * as v from "valibot";
import type { RunView } from "../python/protocol";
import { recallInTab, rememberInTab } from "../works/storage";
import { byValue } from "./by-value";
import { visit, workId } from "./library";

export const breakpoints = signal<RunView["breakpoints"]>({});
export const plotted = signal<string[]>([]);
/** The plots that the page chose, or null before it has. */
export const suggested = signal<string[] | null>(null);
export const opened = signal<string[]>([]);
export const chosenThread = signal<number | null>(null);

export const runView = byValue<RunView>(() => ({
  breakpoints: breakpoints.value,
  plots: plotted.value,
  opened: opened.value,
  thread: chosenThread.value,
}));

/** A new entry comes first, where it is seen. */
export function toggle(list: Signal<string[]>, entry: string): void {
  list.value = list.value.includes(entry) ? list.value.filter((each) => each !== entry) : [entry, ...list.value];
}

visit.subscribe(() =>
  batch(() => {
    breakpoints.value = {};
    plotted.value = [];
    suggested.value = null;
    opened.value = [];
    chosenThread.value = null;
  }),
);

const Kept = v.object({
  id: v.literal(workId.value),
  breakpoints: v.record(v.string(), v.array(v.number())),
  plotted: v.array(v.string()),
  suggested: v.nullable(v.array(v.string())),
});

const kept = v.safeParse(v.pipe(v.string(), v.parseJson(), Kept), recallInTab("view"));
if (kept.success) {
  breakpoints.value = kept.output.breakpoints;
  plotted.value = kept.output.plotted;
  suggested.value = kept.output.suggested;
}
// A signal's JSON is that of its value, and reading it subscribes.
effect(() => rememberInTab("view", JSON.stringify({ id: workId, breakpoints, plotted, suggested })));
