import { signal } from "@preact/signals";
import { reasonOf, Stopped } from "../python/client";

/** A line across the top of the page, until it is dismissed, another replaces it, or the user edits or opens a work. */
export const notice = signal<{ text: string; isError: boolean } | null>(null);

export function inform(text: string): void {
  notice.value = { text, isError: false };
}

export function complain(error: unknown): void {
  if (!(error instanceof Stopped)) notice.value = { text: reasonOf(error), isError: true };
}
