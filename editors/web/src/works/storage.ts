// Each work has a key of its own, so that two tabs never write over each other's.
import { parseWork, type Work } from "./work";

const PREFIX = "ic11:";
const WORK = "work:";

/** A browser may deny all access, or be full. */
function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const recall = (key: string): string | undefined =>
  attempt(() => localStorage.getItem(PREFIX + key)) ?? undefined;

/** Whether it was stored. */
export const remember = (key: string, value: string): boolean =>
  attempt(() => {
    localStorage.setItem(PREFIX + key, value);
    return true;
  }) ?? false;

export const forget = (key: string): void => attempt(() => localStorage.removeItem(PREFIX + key));

export const newId = (): string => `${WORK}${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

/** The newest first. */
export function storedIds(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX + WORK)).map((key) => key.slice(PREFIX.length));
  return ids.sort().reverse();
}

/** Those that can be read, by id. The others stay as they are. */
export function storedWorks(): Map<string, Work> {
  return new Map(
    storedIds().flatMap((id) => {
      const work = parseWork(recall(id) ?? "");
      return work ? [[id, work] as const] : [];
    }),
  );
}

export const recallInTab = (key: string): string | undefined =>
  attempt(() => sessionStorage.getItem(PREFIX + key)) ?? undefined;

export const rememberInTab = (key: string, value: string): void =>
  attempt(() => sessionStorage.setItem(PREFIX + key, value));

/** A reload returns to the tab's own work, and a new tab starts on the one last opened in any. */
export const lastOpened = (): string | undefined => recallInTab("open") ?? recall("open");

export function rememberOpened(id: string): void {
  rememberInTab("open", id);
  remember("open", id);
}
