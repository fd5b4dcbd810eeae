// A work is a program with its files and options: what is stored, and what a link carries.
import * as v from "valibot";
import { facts } from "./facts";

/** Of a file that is opened, and of a work in a link. It is ic11's own limit for one file. */
export const MOST_BYTES = facts.fileBytes;
export const MOST_TITLE_CHARACTERS = 80;
export const HIGHEST_LIMIT = 1_000_000;

const FileName = v.pipe(v.string(), v.regex(new RegExp(`^${facts.fileName}$`)));
const Limit = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(HIGHEST_LIMIT));

/** Fields of `ic11.Options`. */
const Choices = v.partial(
  v.strictObject({
    level: v.picklist(["0", "2", "z"]),
    fast_math: v.boolean(),
    loader: v.boolean(),
    host: v.picklist(["housing", "device"]),
    emit_labels: v.boolean(),
    device_aliases: v.boolean(),
    compute_hashes: v.boolean(),
    max_lines: Limit,
    max_bytes: Limit,
  }),
);

/** The editor counts a line break as one character, so offsets hold only if there is no other kind. */
export const withPlainLineBreaks = (text: string): string => text.replace(/\r\n?/g, "\n");

/** It has no limit of size, so that whatever was stored is read again. What a newer version has added is not dropped. */
export const Work = v.pipe(
  v.strictObject({
    title: v.string(),
    files: v.record(FileName, v.pipe(v.string(), v.transform(withPlainLineBreaks))),
    /** The C file or script whose result is shown. */
    program: v.pipe(v.string(), v.regex(/\.(c|ic10)$/)),
    scenario: v.optional(v.pipe(v.string(), v.endsWith(".toml"))),
    /** Run leaves the scenario aside. */
    isBare: v.optional(v.boolean()),
    choices: Choices,
  }),
  v.check(({ files, program, scenario }) => program in files && (scenario ?? program) in files),
);

export type Work = v.InferOutput<typeof Work>;
export type Choices = v.InferOutput<typeof Choices>;

export const isScript = (file: string): boolean => file.endsWith(".ic10");
/** IC10 counts its lines from 0, as its jumps do. */
export const firstLineOf = (file: string): number => (isScript(file) ? 0 : 1);
export const isProgram = (file: string): boolean => file.endsWith(".c") || isScript(file);

export function parseWork(json: string): Work | undefined {
  try {
    return v.parse(Work, JSON.parse(json));
  } catch {
    return undefined;
  }
}

export function workOf(title: string, program: string, text: string, choices: Choices = {}): Work {
  return { title: title.slice(0, MOST_TITLE_CHARACTERS), files: { [program]: text }, program, choices };
}
