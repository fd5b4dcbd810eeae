/** Starts `ic11 dap`, on the open file unless launch.json says otherwise. */

import { basename } from "node:path";
import * as vscode from "vscode";
import { activeFile, isRunning } from "./commands";
import { kindOf } from "./projects";
import type { Server } from "./server";

export function registerDebugger(server: Server): vscode.Disposable[] {
  return [
    vscode.commands.registerCommand("ic11.nextTick", () =>
      vscode.debug.activeDebugSession?.customRequest("nextTick", { threadId: vscode.debug.activeStackItem?.threadId }),
    ),
    vscode.debug.registerDebugConfigurationProvider("ic11", {
      async resolveDebugConfiguration(_, given) {
        if (!(await isRunning(server))) return undefined;
        return "program" in given || "scenario" in given ? given : forOpenFile(given);
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("ic11", {
      async createDebugAdapterDescriptor() {
        const [program, ...words] = (await server.ic11()) ?? [];
        return program ? new vscode.DebugAdapterExecutable(program, [...words, "dap"]) : undefined;
      },
    }),
  ];
}

function forOpenFile(given: Partial<vscode.DebugConfiguration>): vscode.DebugConfiguration {
  const file = activeFile();
  const kind = file && kindOf(file);
  if (!file || file.isUntitled || !(kind === "c" || kind === "ic10" || kind === "scenario")) {
    throw new Error("Open the saved C file, IC10 script or scenario that you want to debug.");
  }
  const path = file.uri.fsPath;
  // A chip runs for ever, so with nothing to stop it there would be nothing to see.
  const stopOnEntry = !vscode.debug.breakpoints.some((each) => each.enabled);
  const subject = kind === "scenario" ? { scenario: path } : { program: path };
  return { type: "ic11", request: "launch", name: basename(path), stopOnEntry, ...given, ...subject };
}

/** Whether launch.json asks for ic11, in which case it may debug any C file. */
export function isDebuggerWanted(file: vscode.Uri): boolean {
  const launches = vscode.workspace.getConfiguration("launch", file).get<{ type?: string }[]>("configurations", []);
  return launches.some((each) => each.type === "ic11");
}
