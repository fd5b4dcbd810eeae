/** Runs `ic11 lsp` for IC10, and for the C in projects. It starts only when such a file is open. */

import { EventEmitter, Uri, window, workspace, type TextDocument } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findIc11, type Command } from "./installation";
import { C_LANGUAGES, kindOf, projectOf } from "./projects";

/** `Program` in ic11/servers/lsp_extras.py. */
export interface Program {
  text: string;
  loaders: string[];
  sourceLines: (number | null)[];
  lines: number;
  maxLines: number;
  bytes: number;
  maxBytes: number;
  isUsable: boolean;
  title: string;
}

export class Server {
  private readonly changed = new EventEmitter<void>();
  /** It has been started, or stopped for good. */
  readonly onDidChange = this.changed.event;
  private readonly log = window.createOutputChannel("ic11", { log: true });
  private readonly projects = new Set<string>();
  private command?: Promise<Command | undefined>;
  private client?: Promise<LanguageClient | undefined>;

  /** Undefined if ic11 is missing, which the user has then been told. */
  ic11(): Promise<Command | undefined> {
    return (this.command ??= findIc11());
  }

  /** A client serves a fixed set of folders, so a new project takes a new client. */
  serve(documents: readonly TextDocument[]): void {
    const known = this.projects.size;
    for (const document of documents) {
      const project = kindOf(document) === "c" && projectOf(document.uri.fsPath);
      if (project) this.projects.add(project);
    }
    if (this.projects.size > known || (!this.client && documents.some((each) => kindOf(each) === "ic10"))) {
      this.client = this.stop().then(() => this.start());
      this.changed.fire();
    }
  }

  async restart(): Promise<void> {
    await this.stop();
    this.command = undefined;
    this.projects.clear();
    this.serve(workspace.textDocuments);
    this.changed.fire();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await (await client)?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  /** Of the text as it is now, so it waits for the compile. */
  program(document: TextDocument): Promise<Program | null | undefined> {
    return this.ask("ic11/program", document);
  }

  sendToLibrary(document: TextDocument, title: string): Promise<string | undefined> {
    return this.ask("ic11/sendToLibrary", document, { title });
  }

  private async ask<Answer>(method: string, document: TextDocument, more = {}): Promise<Answer | undefined> {
    const client = await this.client;
    return client?.sendRequest<Answer>(method, { uri: client.code2ProtocolConverter.asUri(document.uri), ...more });
  }

  private async start(): Promise<LanguageClient | undefined> {
    const [command, ...words] = (await this.ic11()) ?? [];
    if (!command) return undefined;
    const settings = workspace.getConfiguration("ic11");
    const options = Object.entries({ save: "--save", gameFolder: "--game-folder" }).flatMap(([setting, option]) =>
      settings.get(setting) ? [`${option}=${settings.get(setting, "")}`] : [],
    );
    const documentSelector = [
      ...["file", "untitled"].map((scheme) => ({ scheme, language: "ic10" })),
      ...[...this.projects].flatMap((folder) =>
        C_LANGUAGES.map((language) => ({ language, pattern: { baseUri: Uri.file(folder).toString(), pattern: "**" } })),
      ),
    ].map((filter) => ({ scheme: "file", ...filter }));
    const args = [...words, "lsp", ...options];
    const client = new LanguageClient("ic11", { command, args }, { documentSelector, outputChannel: this.log });
    try {
      await client.start();
    } catch {
      return undefined; // The client has shown why.
    }
    return client;
  }
}
