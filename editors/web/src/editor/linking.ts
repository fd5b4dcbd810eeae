import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { cursorLine, markedLines, mouseLine, wantedPlace, type Side } from "../state/pointing";
import { following, markingLines } from "./following";

/** Pointing at a line, with the mouse or the cursor, marks its lines on the other side. */
export function linkedLines(side: Side): Extension {
  const point = (pointer: typeof mouseLine, line: number): void => {
    if (pointer.value?.side !== side || pointer.value.line !== line) pointer.value = { side, line };
  };
  return [
    markingLines(
      "cm-linked",
      () => markedLines.value[side],
      () => !mouseLine.value && cursorLine.value?.side !== side,
    ),
    EditorView.domEventObservers({
      mousemove({ clientY }, view) {
        const height = clientY - view.documentTop;
        const block = view.lineBlockAtHeight(height);
        if (height > block.bottom) mouseLine.value = null;
        else point(mouseLine, view.state.doc.lineAt(block.from).number);
      },
      mouseleave() {
        mouseLine.value = null;
      },
    }),
    EditorView.updateListener.of(({ view, state, selectionSet, focusChanged }) => {
      if (view.hasFocus && (selectionSet || focusChanged)) {
        mouseLine.value = null;
        point(cursorLine, state.doc.lineAt(state.selection.main.head).number);
      } else if (focusChanged && cursorLine.value?.side === side) cursorLine.value = null;
    }),
  ];
}

/** Goes to a place in this file when the page asks for it. */
export function showingPlaces(file: string): Extension {
  return following(wantedPlace, (view, place) => {
    if (place?.file !== file) return;
    wantedPlace.value = null;
    const { doc } = view.state;
    const start = doc.line(Math.min(place.line, doc.lines)).from;
    const { from, to } = "from" in place && place.to <= doc.length ? place : { from: start, to: start };
    view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
  });
}
