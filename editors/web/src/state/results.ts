// What ic11 makes of the open work: its product, and its problems.
import { computed, signal } from "@preact/signals";
import { building, editing } from "../python/client";
import type { Problem } from "../python/protocol";
import { isScript } from "../works/work";
import { byValue } from "./by-value";
import { Follower } from "./follower";
import { code, program, shownFile, visit } from "./library";

export const conversion = signal<"shrink" | "turn_into_c">("shrink");
export const method = computed<typeof conversion.value | "compile_program">(() =>
  isScript(program.value) ? conversion.value : "compile_program",
);

const analysedFile = computed(() => (shownFile.value.endsWith(".toml") ? program.value : shownFile.value));
export const analysing = new Follower(
  computed(() => ({ workspace: code.value, file: analysedFile.value, visit: visit.value })),
  editing,
  (question, abort) => editing.ask("analyse", question, abort),
);

const subject = computed(() => [visit.value, program.value, method.value].join());

export const compiling = new Follower(
  computed(() => ({ workspace: code.value, file: program.value, method: method.value, subject: subject.value })),
  building,
  ({ method, workspace, file }, abort) => building.ask(method, { workspace, file }, abort),
);

/** It may be a few keystrokes old, but is never that of another program. */
export const product = computed(() => {
  const { question, answer } = compiling.outcome.value ?? {};
  return question?.subject === subject.value ? answer : undefined;
});

let lastGood: { subject: string; text: string } | undefined;

/** The product's text or else the last that there was, which stays in view while a line is half typed. */
export const shownText = computed(() => {
  if (product.value?.text !== undefined) lastGood = { subject: subject.value, text: product.value.text };
  return lastGood?.subject === subject.value ? lastGood.text : undefined;
});

const lineOf = ({ location }: Problem): string => JSON.stringify([location?.file, location?.line]);
const keyOf = ({ message, location }: Problem): string => JSON.stringify([message, location]);

/** Those of the text as it is now, or null while none are known. A whole compile finds some that analysis cannot. */
export const freshProblems = byValue(() => {
  const analysed = analysing.isFresh.value ? analysing.outcome.value?.answer : undefined;
  const compiled = compiling.isFresh.value ? product.value?.problems : undefined;
  if (!analysed && !compiled) return null;
  // A conversion would tell of a script's faulty line again, in other words.
  const faulty = new Set(analysed?.filter(({ severity }) => severity === "error").map(lineOf));
  const all = [...(analysed ?? []), ...(compiled ?? []).filter((each) => !faulty.has(lineOf(each)))];
  return [...new Map(all.map((problem) => [keyOf(problem), problem])).values()];
});

/** The last that were known, so that the list does not flicker at each key. */
export const problems = computed(() => {
  const isOwn = analysing.outcome.value?.question.visit === visit.value;
  return freshProblems.value ?? (isOwn ? analysing.outcome.value?.answer : product.value?.problems) ?? [];
});
