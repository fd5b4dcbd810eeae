/** The size of the open program, in the status bar. */

import { StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Program } from "./server";

export class Status {
  readonly item = window.createStatusBarItem("size", StatusBarAlignment.Right, 1000);

  constructor() {
    this.item.name = "ic11";
  }

  showSize({ lines, maxLines, bytes, maxBytes, loaders, isUsable }: Program): void {
    const more = loaders.length ? `, ${loaders.length} ${loaders.length === 1 ? "loader" : "loaders"}` : "";
    const text = `${lines}/${maxLines} lines, ${bytes}/${maxBytes} bytes${more}`;
    if (isUsable) this.show(`$(chip) ${text}`, "Copy the IC10", "ic11.copy");
    else this.show(`$(error) ${text}`, "A chip would not run this", "workbench.actions.view.problems", true);
  }

  showBusy(): void {
    this.show("$(sync~spin) Compiling", "Copy the IC10", "ic11.copy");
  }

  showErrors(): void {
    this.show("$(error) Does not compile", "Show the errors", "workbench.actions.view.problems");
  }

  showMissing(): void {
    this.show("$(error) ic11 is not running", "Try again", "ic11.restart", true);
  }

  private show(text: string, tooltip: string, command: string, isAlarming = false): void {
    const backgroundColor = isAlarming ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    Object.assign(this.item, { text, tooltip, command, backgroundColor });
    this.item.show();
  }
}
