import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type ChangeSpec, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { complain } from "../state/notice";
import { MOST_BYTES } from "../works/work";
import { languageOf } from "./languages";

interface Props {
  label: string;
  /** Each file keeps its own cursor and history. */
  file: string;
  text: string;
  /** Without it the text can only be read. */
  onEdit?: (file: string, text: string) => void;
  extensions?: (file: string) => Extension;
  firstLine?: number;
  /** The text can be seen, but neither selected nor copied. */
  inert?: boolean;
}

const fromOutside = Annotation.define<true>();
const TAB_LEAVES_MS = 2000;

function editable(file: string, onEdit: NonNullable<Props["onEdit"]>): Extension {
  return [
    history(),
    closeBrackets(),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of("    "),
    keymap.of([...closeBracketsKeymap, ...historyKeymap, indentWithTab]),
    // CodeMirror does this only for an Escape that has no selection to clear and nothing to close.
    EditorView.domEventObservers({
      keydown({ key }, view) {
        if (key === "Escape") view.setTabFocusMode(TAB_LEAVES_MS);
      },
    }),
    EditorState.transactionFilter.of((transaction) => {
      const { length } = transaction.newDoc;
      if (length <= Math.max(MOST_BYTES, transaction.startState.doc.length)) return transaction;
      complain(`That was not inserted: a file can have at most ${MOST_BYTES.toLocaleString("en")} characters.`);
      return [];
    }),
    // The page opens a dropped file as a work of its own.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onEdit(file, state.doc.toString());
    }),
  ];
}

function stateOf({ label, file, text, onEdit, extensions, firstLine = 1 }: Props): EditorState {
  return EditorState.create({
    doc: text,
    extensions: [
      extensions?.(file) ?? [],
      onEdit ? editable(file, onEdit) : EditorState.readOnly.of(true),
      lineNumbers({ formatNumber: (line) => String(line - 1 + firstLine) }),
      highlightSpecialChars(),
      drawSelection(),
      EditorView.lineWrapping,
      languageOf(file),
      keymap.of([...defaultKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
    ],
  });
}

/** The middle that differs, so that the cursor and the breakpoints around it stay. */
function difference(before: string, after: string): ChangeSpec | null {
  if (before === after) return null;
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const states = useRef(new Map<string, EditorState>());

  useLayoutEffect(() => {
    const state = states.current.get(props.file) ?? stateOf(props);
    const created = (view.current = new EditorView({ state, parent: parent.current as Element }));
    return () => {
      states.current.set(props.file, created.state);
      created.destroy();
    };
  }, [props.file]);

  useLayoutEffect(() => {
    const current = view.current;
    const changes = current && difference(current.state.doc.toString(), props.text);
    if (changes) current.dispatch({ changes, annotations: [fromOutside.of(true), isolateHistory.of("full")] });
  }, [props.file, props.text]);

  return <div class="editor" ref={parent} inert={props.inert} />;
}
