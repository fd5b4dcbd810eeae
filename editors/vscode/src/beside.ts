/** The IC10 of a C file, as a document that follows it. */

import * as vscode from "vscode";
import type { Program } from "./server";

const SCHEME = "ic11";

/** The C file behind such a document, or else the document itself. */
export function originOf(document: vscode.TextDocument): vscode.TextDocument {
  const { scheme, query } = document.uri;
  return vscode.workspace.textDocuments.find(({ uri }) => scheme === SCHEME && uri.toString() === query) ?? document;
}

export function addressBeside({ uri }: vscode.TextDocument): vscode.Uri {
  return uri.with({ scheme: SCHEME, path: `${uri.path}.ic10`, query: uri.toString() });
}

export class Beside implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly programs = new Map<string, Program | null>();
  private readonly numbers = vscode.window.createTextEditorDecorationType({
    before: { color: new vscode.ThemeColor("editorLineNumber.foreground"), margin: "0 2ch 0 0" },
  });
  private readonly marks = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.window.onDidChangeTextEditorSelection(() => this.decorate()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()),
      vscode.workspace.onDidChangeTextDocument(() => this.decorate()),
    ];
  }

  update(source: vscode.TextDocument, program: Program | null): void {
    this.programs.set(source.uri.toString(), program);
    this.changed.fire(addressBeside(source));
    this.decorate();
  }

  provideTextDocumentContent({ query }: vscode.Uri): string {
    const program = this.programs.get(query);
    if (program === undefined) return "# Waiting for the compile.";
    return program?.text.trimEnd() ?? "# There is no IC10: the file has errors, or it has no main.";
  }

  /** Number the lines from 0, as the game and the jumps do, and mark those of the C at the cursor. */
  private decorate(): void {
    const editors = vscode.window.visibleTextEditors;
    for (const editor of editors.filter(({ document }) => document.uri.scheme === SCHEME)) {
      const { query } = editor.document.uri;
      const chosen = editors.find(({ document }) => document.uri.toString() === query)?.selection;
      const lines = (this.programs.get(query)?.sourceLines ?? []).map((origin, line) => ({
        range: new vscode.Range(line, 0, line, 0),
        renderOptions: { before: { contentText: String(line).padStart(3, "\u2007") } },
        isChosen: chosen && origin !== null && chosen.start.line <= origin && origin <= chosen.end.line,
      }));
      const marked = lines.filter((each) => each.isChosen).map((each) => each.range);
      editor.options = { lineNumbers: vscode.TextEditorLineNumbersStyle.Off };
      editor.setDecorations(this.numbers, lines);
      editor.setDecorations(this.marks, marked);
      if (marked[0] && editor !== vscode.window.activeTextEditor) editor.revealRange(marked[0]);
    }
  }
}
