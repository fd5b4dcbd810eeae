// Where the user is looking, and which lines of C and of IC10 belong together.
import { computed, signal } from "@preact/signals";
import type { Line, Location } from "../python/protocol";
import { showFile, shownFile, work } from "./library";
import { compiling, product } from "./results";

export type Side = "source" | "output";

/** The line under the mouse outranks that of the cursor. Both count from 1. */
export const mouseLine = signal<{ side: Side; line: number } | null>(null);
export const cursorLine = signal<{ side: Side; line: number } | null>(null);

/** A place that its editor is to show and select. */
export const wantedPlace = signal<Location | Line | null>(null);

export const dockTab = signal<"problems" | "run" | "scenario">("run");

export function goTo(place: Location | Line): void {
  if (place.file === work.value.scenario) dockTab.value = "scenario";
  else showFile(place.file);
  wantedPlace.value = place;
}

export const markedLines = computed<Record<Side, number[]>>(() => {
  const pointed = mouseLine.value ?? cursorLine.value;
  const origins = (compiling.isFresh.value && product.value?.origins) || [];
  const sourceLines = origins.map((origin) => (origin?.file === shownFile.value ? origin.line : undefined));
  const line = pointed?.side === "output" ? sourceLines[pointed.line - 1] : pointed?.line;
  const output = sourceLines.flatMap((each, index) => (line !== undefined && each === line ? [index + 1] : []));
  return { source: line !== undefined && output.length ? [line] : [], output };
});
