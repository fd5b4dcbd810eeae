// The ways in which a program comes from outside, and a link or a file goes out.
import { editing } from "../python/client";
import { fragmentOf, isLink, toBase64, workIn } from "../works/links";
import { MOST_BYTES, workOf } from "../works/work";
import { add, program, shownFile, unsaved, work, workId } from "./library";
import { complain, inform } from "./notice";
import { once } from "./once";
import { dockTab } from "./pointing";

const STARTER = `Device sensor = d0, light = d1;

void main(void) {
    while (true) {
        light.On = sensor.Activate;
        yield();
    }
}
`;

export function startProgram(): void {
  add(workOf("Untitled", "main.c", STARTER));
}

/** Whether it was opened. */
export async function openFile(file: File): Promise<boolean> {
  try {
    if (file.size > MOST_BYTES) {
      throw new Error(`'${file.name}' is larger than the limit of ${MOST_BYTES.toLocaleString("en")} bytes`);
    }
    const data = toBase64(await file.arrayBuffer());
    const { text, isScript, title } = await editing.ask("read_file", { name: file.name, data });
    add(workOf(title, isScript ? "script.ic10" : "main.c", text));
    if (isScript) dockTab.value = "problems";
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

export function openDropped([file, ...others]: File[]): void {
  if (others.length) complain(`Drop one file at a time. None of these ${others.length + 1} was opened.`);
  else if (file) void openFile(file);
}

/** The text may also be that of an instruction.xml. */
export const openScript = (text: string): Promise<boolean> =>
  openFile(new File([text], text.trimStart().startsWith("<") ? "Pasted script.xml" : "Pasted script.ic10"));

export async function openLinkInAddress(): Promise<void> {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  const leaveLink = (): void => {
    if (location.hash === fragment) history.replaceState(null, "", location.pathname + location.search);
  };
  try {
    add(await workIn(fragment));
    const id = workId.value;
    const isStored = (): boolean => !unsaved.value.has(id);
    if (isStored()) inform("Opened the link as one of your programs. The others are under Open.");
    // A reload must come back to the edits, but until they are stored the link is the only copy.
    once(isStored, leaveLink);
  } catch (error) {
    leaveLink();
    complain(error);
  }
}

export async function linkToWork(): Promise<string> {
  return new URL(await fragmentOf({ ...work.value, program: program.value }), location.href).href;
}

/** Saves the file that is shown. */
export function download(): void {
  const href = URL.createObjectURL(new Blob([work.value.files[shownFile.value] ?? ""]));
  Object.assign(document.createElement("a"), { href, download: shownFile.value }).click();
  URL.revokeObjectURL(href);
}
