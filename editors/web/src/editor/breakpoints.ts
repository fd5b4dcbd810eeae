import { RangeSet, StateEffect, StateField, type Extension } from "@codemirror/state";
import { EditorView, gutter, GutterMarker, keymap } from "@codemirror/view";
import { stop } from "../state/run";
import { breakpoints } from "../state/run-view";
import { markingLines } from "./following";

const marker = new (class extends GutterMarker {
  override elementClass = "cm-breakpoint";
})();

/** Takes the number of a line. */
const flip = StateEffect.define<number>();

/** The lines with a breakpoint, which move with the text. */
const lines = StateField.define<number[]>({
  create: () => [],
  update(before, { effects, changes, startState, newDoc, docChanged }) {
    const move = (line: number): number => newDoc.lineAt(changes.mapPos(startState.doc.line(line).from, 1)).number;
    const after = docChanged ? [...new Set(before.map(move))] : before;
    const line = effects.find((each) => each.is(flip))?.value;
    if (line === undefined) return after;
    return after.includes(line) ? after.filter((each) => each !== line) : [...after, line];
  },
});

function flipAt(view: EditorView, position: number): true {
  view.dispatch({ effects: flip.of(view.state.doc.lineAt(position).number) });
  return true;
}

/** Breakpoints, and the line at which the run has stopped. */
export function debugging(file: string): Extension {
  return [
    lines.init(({ doc }) => breakpoints.peek()[file]?.filter((line) => line <= doc.lines) ?? []),
    gutter({
      class: "cm-breakpoints",
      renderEmptyElements: true,
      markers: ({ state }) =>
        RangeSet.of(
          state.field(lines).map((line) => marker.range(state.doc.line(line).from)),
          true,
        ),
      domEventHandlers: { mousedown: (view, line) => flipAt(view, line.from) },
    }),
    keymap.of([{ key: "F9", run: (view) => flipAt(view, view.state.selection.main.head) }]),
    EditorView.updateListener.of(({ state, startState }) => {
      const now = state.field(lines);
      if (now !== startState.field(lines)) breakpoints.value = { ...breakpoints.value, [file]: now };
    }),
    markingLines(
      "cm-stopped",
      () => (stop.value?.place?.file === file ? [stop.value.place.line] : []),
      () => true,
    ),
  ];
}
