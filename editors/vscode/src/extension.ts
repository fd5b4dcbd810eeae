/** Joins the parts, and keeps what they show in step with the editor. */

import * as vscode from "vscode";
import { Beside, originOf } from "./beside";
import { activeFile, registerCommands } from "./commands";
import { isDebuggerWanted, registerDebugger } from "./debugger";
import { kindOf, PROJECT_FILE } from "./projects";
import { Server } from "./server";
import { Status } from "./status";

const BUSY_AFTER_MS = 1500;

const server = new Server();
const status = new Status();
const beside = new Beside();

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const projectFiles = vscode.workspace.createFileSystemWatcher(`**/${PROJECT_FILE}`, false, true, false);
  subscriptions.push(
    status.item,
    projectFiles,
    ...beside.register(),
    ...registerCommands(server),
    ...registerDebugger(server),
    projectFiles.onDidCreate(() => server.restart()),
    projectFiles.onDidDelete(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ic11") && server.restart()),
    vscode.workspace.onDidOpenTextDocument((document) => server.serve([document])),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.languages.onDidChangeDiagnostics(refresh), // The server sends them after each change that matters.
    server.onDidChange(refresh),
  );
  server.serve(vscode.workspace.textDocuments);
  refresh();
}

export function deactivate(): Promise<void> {
  return server.stop();
}

function refresh(): void {
  const file = activeFile();
  const kind = file && kindOf(file);
  const isForeign = file && kind === "foreign" && !isDebuggerWanted(file.uri);
  void vscode.commands.executeCommand("setContext", "ic11.file", kind === "foreign" ? undefined : kind);
  void vscode.commands.executeCommand("setContext", "ic11.isForeign", isForeign);
  if (kind !== "c" && kind !== "ic10") status.item.hide();
  for (const each of new Set(vscode.window.visibleTextEditors.map(({ document }) => originOf(document)))) {
    if (kindOf(each) === "c" || kindOf(each) === "ic10") void follow(each);
  }
}

async function follow(file: vscode.TextDocument): Promise<void> {
  const busy = setTimeout(() => file === activeFile() && status.showBusy(), BUSY_AFTER_MS);
  const program = await server.program(file).catch(() => undefined);
  clearTimeout(busy);
  if (program !== undefined) beside.update(file, program);
  if (file !== activeFile()) return;
  const hasErrors = vscode.languages
    .getDiagnostics(file.uri)
    .some(({ source, severity }) => source === "ic11" && severity === vscode.DiagnosticSeverity.Error);
  if (program) status.showSize(program);
  else if (program === undefined) status.showMissing();
  else if (hasErrors) status.showErrors();
  else status.item.hide();
}
