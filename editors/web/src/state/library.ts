// The open work, and the user's others. Opening never replaces one, and a sample becomes a copy at its first edit.
import { batch, computed, signal } from "@preact/signals";
import type { Workspace } from "../python/protocol";
import { firstSample, samples } from "../works/samples";
import { forget, lastOpened, newId, remember, rememberOpened, storedIds, storedWorks } from "../works/storage";
import { isProgram, MOST_TITLE_CHARACTERS, type Work } from "../works/work";
import { byValue } from "./by-value";
import { notice } from "./notice";

export const ownWorks = signal(storedWorks());
/** How many more the storage has, which this version cannot read. */
export const unreadable = computed(() => {
  const known = ownWorks.value;
  return storedIds().filter((id) => !known.has(id)).length;
});
/** The ids of those that the browser would not store, or that another tab has deleted. */
export const unsaved = signal<ReadonlySet<string>>(new Set());

const find = (id: string): Work | undefined => ownWorks.value.get(id) ?? samples.find((each) => each.id === id)?.work;

export const workId = signal(find(lastOpened() ?? "") ? (lastOpened() as string) : firstSample.id);
export const work = computed(() => find(workId.value) ?? firstSample.work);
/** Changes when a work is opened, but not when a sample becomes the user's own. */
export const visit = signal(0);

const chosenFile = signal("");
export const program = computed(() => (isProgram(shownFile.value) ? shownFile.value : lastProgram.value));
export const shownFile = computed(() => (chosenFile.value in work.value.files ? chosenFile.value : work.value.program));
const chosenProgram = signal("");
const lastProgram = computed(() =>
  chosenProgram.value in work.value.files ? chosenProgram.value : work.value.program,
);

export const workspace = byValue<Workspace>(() => ({ files: work.value.files, choices: work.value.choices }));

/** The same without the scenario, whose edits call for no compile. */
export const code = byValue<Workspace>(() => ({
  files: Object.fromEntries(Object.entries(work.value.files).filter(([name]) => name !== work.value.scenario)),
  choices: work.value.choices,
}));

export function showFile(name: string): void {
  batch(() => {
    chosenFile.value = name;
    if (isProgram(name)) chosenProgram.value = name;
  });
}

export function open(id: string): void {
  batch(() => {
    workId.value = id;
    chosenFile.value = chosenProgram.value = "";
    notice.value = null;
    visit.value++;
  });
  rememberOpened(id);
}

/** Opens it beside the user's other works, unless one of them is the same. */
export function add(added: Work): void {
  const contents = ({ files, choices, isBare }: Work): string => JSON.stringify([files, choices, !isBare]);
  const same = [...ownWorks.value].find(
    ([, each]) => each.title.startsWith(added.title) && contents(each) === contents(added),
  );
  batch(() => open(same?.[0] ?? keepAsNew(added)));
}

export function change(changes: Partial<Work>): void {
  const changed = { ...work.value, ...changes };
  batch(() => {
    notice.value = null;
    if (ownWorks.value.has(workId.value)) keep(workId.value, changed);
    else rememberOpened((workId.value = keepAsNew(changed)));
  });
}

export function edit(file: string, text: string): void {
  if (work.value.files[file] !== text) change({ files: { ...work.value.files, [file]: text } });
}

export function remove(id: string): void {
  forget(id);
  batch(() => {
    setSaved(id, true);
    ownWorks.value = new Map([...ownWorks.value].filter(([each]) => each !== id));
    if (id === workId.value) open(firstSample.id);
  });
}

/** Takes over what another tab has stored. A work that is open here stays, unsaved, if it was deleted there. */
export function refreshFromStorage(): void {
  const stored = storedWorks();
  if (ownWorks.value.has(workId.value) && !stored.has(workId.value)) setSaved(workId.value, false);
  for (const [id, each] of ownWorks.value) {
    const isSame = JSON.stringify(each) === JSON.stringify(stored.get(id));
    if (isSame || unsaved.value.has(id)) stored.set(id, each);
  }
  ownWorks.value = stored;
}

export function saveAgain(): void {
  for (const [id, each] of ownWorks.value) if (unsaved.value.has(id)) keep(id, each);
}

function keepAsNew(added: Work): string {
  const taken = new Set([...ownWorks.value.values()].map(({ title }) => title));
  let title = added.title;
  for (let number = 2; taken.has(title); number++) {
    title = `${added.title.slice(0, MOST_TITLE_CHARACTERS - ` ${number}`.length)} ${number}`;
  }
  const id = newId();
  ownWorks.value = new Map([[id, added], ...ownWorks.value]);
  keep(id, { ...added, title });
  return id;
}

function keep(id: string, kept: Work): void {
  ownWorks.value = new Map(ownWorks.value).set(id, kept);
  setSaved(id, remember(id, JSON.stringify(kept)));
}

function setSaved(id: string, isSaved: boolean): void {
  const others = [...unsaved.value].filter((each) => each !== id);
  unsaved.value = new Set(isSaved ? others : [...others, id]);
}
