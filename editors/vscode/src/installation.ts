/** Finds the `ic11` command, or says how to get it. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";

export type Command = [program: string, ...words: string[]];

const PYTHON = process.platform === "win32" ? "py" : "python3";
// pip often leaves `ic11` off the PATH. With -P no folder of the user's is imported in its place.
const USUAL: Command[] = [["ic11"], [PYTHON, "-P", "-m", "ic11"]];
const PATIENCE_MS = 30_000;

export async function findIc11(): Promise<Command | undefined> {
  const [program, ...words] = workspace.getConfiguration("ic11").get<string[]>("command", []);
  for (const command of program ? [[program, ...words] satisfies Command] : USUAL) {
    if (await answers(command)) return command;
  }
  const cause = program ? `The setting ic11.command, '${program}', does not start ic11.` : "ic11 is not installed.";
  void advise(`${cause} Get Python 3.11 or later, and run "${PYTHON} -m pip install ." in ic11's folder.`);
  return undefined;
}

function answers([program, ...words]: Command): Promise<boolean> {
  return promisify(execFile)(program, [...words, "--version"], { cwd: homedir(), timeout: PATIENCE_MS }).then(
    ({ stdout }) => stdout.includes("Stationeers"),
    () => false,
  );
}

async function advise(message: string): Promise<void> {
  const choice = await window.showErrorMessage(message, "Try Again", "Say Where It Is");
  if (choice === "Try Again") await commands.executeCommand("ic11.restart");
  else if (choice) await commands.executeCommand("workbench.action.openSettings", "ic11.command");
}
