/** Which files are ic11's. */

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const PROJECT_FILE = "ic11.toml";
export const C_LANGUAGES = ["c", "cpp"]; // VS Code takes a header for C++.

/** A foreign file is C or TOML that belongs to some other tool. */
export type FileKind = "c" | "ic10" | "scenario" | "project" | "foreign";

interface OpenFile {
  languageId: string;
  uri: { scheme: string; fsPath: string };
}

/** The nearest folder above the file that has a project file. */
export function projectOf(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return existsSync(join(folder, PROJECT_FILE)) ? folder : projectOf(folder);
}

export function kindOf({ languageId, uri }: OpenFile): FileKind | undefined {
  if (languageId === "ic10") return ["file", "untitled"].includes(uri.scheme) ? "ic10" : undefined;
  if (![...C_LANGUAGES, "toml"].includes(languageId)) return undefined;
  if (uri.scheme !== "file" || !projectOf(uri.fsPath)) return "foreign";
  if (languageId !== "toml") return "c";
  return basename(uri.fsPath) === PROJECT_FILE ? "project" : "scenario";
}
