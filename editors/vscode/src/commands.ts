/** What the command palette offers. */

import { dirname } from "node:path";
import * as vscode from "vscode";
import { addressBeside, originOf } from "./beside";
import { kindOf, projectOf } from "./projects";
import type { Program, Server } from "./server";

export function activeFile(): vscode.TextDocument | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && originOf(editor.document);
}

export function registerCommands(server: Server): vscode.Disposable[] {
  const forFile = Object.entries({ showBeside, copy, sendToLibrary, test }).map(([name, action]) =>
    vscode.commands.registerCommand(`ic11.${name}`, async () => {
      const file = activeFile();
      if (file && (await isRunning(server))) await action(file, server).catch(complain);
    }),
  );
  return [
    ...forFile,
    vscode.commands.registerCommand("ic11.init", () => init(server)),
    vscode.commands.registerCommand("ic11.restart", () => server.restart()),
  ];
}

/** If ic11 was missing it is looked for again, which repeats the advice. */
export async function isRunning(server: Server): Promise<boolean> {
  if (!(await server.ic11())) await server.restart();
  return Boolean(await server.ic11());
}

function complain(error: unknown): void {
  const reason = error instanceof Error ? error.message : String(error);
  void vscode.window.showErrorMessage(
    `ic11: ${reason.replace("with --game-folder DIR", "in the setting ic11.gameFolder")}`,
  );
}

async function showBeside(file: vscode.TextDocument): Promise<void> {
  const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
  await vscode.window.showTextDocument(addressBeside(file), options);
}

async function usableProgram(file: vscode.TextDocument, server: Server): Promise<Program | undefined> {
  const program = await server.program(file);
  if (program?.isUsable) return program;
  void vscode.window.showErrorMessage(
    program ? "This does not fit a chip, or has errors." : "This has errors, or has no main.",
  );
  return undefined;
}

async function copy(file: vscode.TextDocument, server: Server): Promise<void> {
  const program = await usableProgram(file, server);
  if (!program) return;
  const loaders = program.loaders.map((text, index) => ({ label: `Loader ${index + 1}`, text }));
  const whole = { label: "The program", text: program.text };
  const placeHolder = "Each loader must run on the chip, in order, before the program. Which do you want?";
  const part = loaders.length ? await vscode.window.showQuickPick([...loaders, whole], { placeHolder }) : whole;
  if (!part) return;
  await vscode.env.clipboard.writeText(part.text);
  void vscode.window.showInformationMessage(`${part.label} is on the clipboard.`);
}

async function sendToLibrary(file: vscode.TextDocument, server: Server): Promise<void> {
  const program = await usableProgram(file, server);
  const title =
    program && (await vscode.window.showInputBox({ prompt: "Its title in the game", value: program.title }));
  const outcome = title && (await server.sendToLibrary(file, title));
  if (outcome) void vscode.window.showInformationMessage(outcome);
}

/** The open scenario, or else all those of the project. */
async function test(file: vscode.TextDocument, server: Server): Promise<void> {
  const path = file.uri.fsPath;
  await vscode.workspace.saveAll();
  await runTask(server, projectOf(path) ?? dirname(path), "test", ...(kindOf(file) === "scenario" ? [path] : []));
}

async function init(server: Server): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  if (folder && (await isRunning(server))) await runTask(server, folder.uri.fsPath, "init");
}

async function runTask(server: Server, cwd: string, name: string, ...words: string[]): Promise<void> {
  const [program, ...first] = (await server.ic11()) ?? [];
  if (!program) return;
  const execution = new vscode.ProcessExecution(program, [...first, name, ...words], { cwd });
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, name, "ic11", execution, []);
  task.presentationOptions = { clear: true };
  await vscode.tasks.executeTask(task);
}
