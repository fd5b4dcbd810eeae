// A link holds a work in its fragment, which browsers send to no host: JSON, deflated, in base 64.
import { MOST_BYTES, MOST_TITLE_CHARACTERS, parseWork, type Work } from "./work";

const PREFIX = "#work=";
const MOST_CHARACTERS = 100_000;
const MOST_FILES = 20;

export function toBase64(bytes: ArrayBuffer): string {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

export async function fragmentOf(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const fragment = PREFIX + toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  checkSize(fragment.length, json.size);
  checkFiles(work);
  return fragment;
}

export async function workIn(fragment: string): Promise<Work> {
  let size = 0;
  const guard = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      checkSize(fragment.length, (size += chunk.length));
      controller.enqueue(chunk);
    },
  });
  let work: Work | undefined;
  try {
    const packed = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const stream = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]).stream();
    work = parseWork(
      await new Response(stream.pipeThrough(new DecompressionStream("deflate")).pipeThrough(guard)).text(),
    );
  } catch {
    checkSize(fragment.length, size);
  }
  if (!work) throw new Error("This link is damaged, perhaps cut short, or is for a newer version. Nothing was opened.");
  checkFiles(work);
  return { ...work, title: work.title.slice(0, MOST_TITLE_CHARACTERS) };
}

function checkFiles({ files }: Work): void {
  if (Object.keys(files).length > MOST_FILES) throw new Error(`A link can hold at most ${MOST_FILES} files.`);
}

function checkSize(characters: number, bytes: number): void {
  if (characters > MOST_CHARACTERS || bytes > MOST_BYTES) {
    const limits = `${MOST_CHARACTERS.toLocaleString("en")} characters, for ${MOST_BYTES.toLocaleString("en")} bytes`;
    throw new Error(`The program is too large for a link. The limit is ${limits} of text.`);
  }
}
