import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet } from "@codemirror/view";
import { computed, type ReadonlySignal } from "@preact/signals";

/** Calls `apply` whenever the value changes, once the editor is free to take a transaction. */
export function following<Value>(
  source: ReadonlySignal<Value>,
  apply: (view: EditorView, value: Value) => void,
): Extension {
  return ViewPlugin.define((view) => {
    let isAlive = true;
    const unsubscribe = source.subscribe(() => {
      // After the page has rendered, so that the editor has the text to which the value belongs.
      setTimeout(() => {
        if (isAlive) apply(view, source.value);
      });
    });
    return {
      destroy() {
        isAlive = false;
        unsubscribe();
      },
    };
  });
}

/** Gives a class to some lines, which count from 1. */
export function markingLines(className: string, lines: () => number[], shouldScroll: () => boolean): Extension {
  const mark = Decoration.line({ class: className });
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((each) => each.is(replace))?.value ?? marks.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  const show = (view: EditorView, numbers: number[]): void => {
    const { doc } = view.state;
    const starts = numbers.filter((number) => number <= doc.lines).map((number) => doc.line(number).from);
    view.dispatch({
      effects: replace.of(
        Decoration.set(
          starts.map((start) => mark.range(start)),
          true,
        ),
      ),
    });
    if (starts[0] !== undefined && shouldScroll()) scrollWithin(view, starts[0]);
  };
  return [field, following(computed(lines), show)];
}

/** CodeMirror's own scrolling would move the page too, which in a narrow window takes the user's place away. */
function scrollWithin(view: EditorView, position: number): void {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom + view.defaultLineHeight > scrollTop + clientHeight) {
    view.scrollDOM.scrollTop = top - clientHeight / 3;
  }
}
