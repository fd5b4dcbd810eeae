// The language service in an editor: problems and their fixes, completion, hover, and help with a call.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { forEachDiagnostic, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, tooltips, type Tooltip } from "@codemirror/view";
import { render, type ComponentChildren } from "preact";
import { editing } from "../python/client";
import type { CallHelp, Problem } from "../python/protocol";
import { code, visit } from "../state/library";
import { freshProblems } from "../state/results";
import { following } from "./following";

/** A crash is reported by the compile of the same text, so here it only means that there is no help. */
const orNothing = <Answer,>(answer: Promise<Answer>): Promise<Answer | null> => answer.catch(() => null);
const at = (file: string, offset: number) => ({ workspace: code.value, file, visit: visit.value, offset });

function tooltip(pos: number, code: ComponentChildren, remark: string): Tooltip {
  const create = () => {
    const dom = document.createElement("div");
    render(
      <div class="description">
        <code>{code}</code>
        {remark && <p>{remark}</p>}
      </div>,
      dom,
    );
    return { dom };
  };
  return { pos, above: true, create };
}

function diagnosticsOf(problem: Problem, file: string, length: number): Diagnostic[] {
  const { location, severity, message, notes, fix } = problem;
  if (location?.file !== file || location.to > length) return [];
  const actions = (fix ? [fix] : []).map(({ title, from, to, text }) => ({
    name: title,
    apply(view: EditorView, start: number) {
      const shift = start - location.from;
      view.dispatch({ changes: { from: from + shift, to: to + shift, insert: text } });
    },
  }));
  const lines = [message, ...notes.map((note) => note.message)];
  return [{ from: location.from, to: location.to, severity, message: lines.join("\n"), actions }];
}

function fixAtCursor(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const fixes: (() => void)[] = [];
  forEachDiagnostic(view.state, ({ actions: [fix] = [] }, from, to) => {
    if (fix && from <= head && head <= to) fixes.push(() => fix.apply(view, from, to));
  });
  fixes[0]?.();
  return fixes.length > 0;
}

async function complete(file: string, context: CompletionContext): Promise<CompletionResult | null> {
  if (!editing.isReady.value || !(context.explicit || context.matchBefore(/[\w."]|->/))) return null;
  const found = await orNothing(editing.ask("complete", at(file, context.pos)));
  return (
    found && {
      from: found.from,
      validFor: /^\w*$/,
      options: found.proposals.map(({ text, kind, detail, title }) => ({
        label: title ? `${title} ${text}` : text,
        displayLabel: title ?? undefined,
        apply: text,
        detail: detail || kind,
      })),
    }
  );
}

function signature({ label, parameters, active }: CallHelp): ComponentChildren {
  let end = label.search(/[( ]/);
  let start = end;
  for (const parameter of active >= 0 && active < parameters.length ? parameters.slice(0, active + 1) : []) {
    start = label.indexOf(parameter, end);
    end = start + parameter.length;
  }
  return start < 0 ? label : [label.slice(0, start), <b>{label.slice(start, end)}</b>, label.slice(end)];
}

const setCallHelp = StateEffect.define<Tooltip | null>();
const callHelp = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, selection, docChanged, changes }) {
    const effect = effects.find((each) => each.is(setCallHelp));
    if (effect) return effect.value;
    return shown && (docChanged || !selection) ? { ...shown, pos: changes.mapPos(shown.pos) } : null;
  },
  provide: (self) => showTooltip.from(self),
});

async function helpWithCall(file: string, view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const help = await orNothing(editing.ask("help_with_call", at(file, selection.main.head)));
  if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;
  view.dispatch({ effects: setCallHelp.of(help && tooltip(selection.main.head, signature(help), help.remark)) });
}

export function assistance(file: string): Extension {
  return [
    following(freshProblems, (view, problems) => {
      const diagnostics = problems?.flatMap((each) => diagnosticsOf(each, file, view.state.doc.length));
      if (diagnostics) view.dispatch(setDiagnostics(view.state, diagnostics));
    }),
    autocompletion({ icons: false, override: [(context) => complete(file, context)] }),
    hoverTooltip(async (_, offset) => {
      const found = editing.isReady.value ? await orNothing(editing.ask("hover", at(file, offset))) : null;
      return found && { ...tooltip(found.from, found.code, found.remark), end: found.to };
    }),
    callHelp,
    EditorView.updateListener.of(({ view, transactions, focusChanged }) => {
      const isTyping = transactions.some((each) => each.isUserEvent("input.type") || each.isUserEvent("delete"));
      // In a later task, when the work has the new text.
      if (isTyping && editing.isReady.value) setTimeout(() => void helpWithCall(file, view));
      if (focusChanged && !view.hasFocus) setTimeout(() => view.dispatch({ effects: setCallHelp.of(null) }));
    }),
    tooltips({ position: "fixed" }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, { key: "Mod-.", run: fixAtCursor }, ...lintKeymap]),
  ];
}
