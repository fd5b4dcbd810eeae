// Each scenario in samples/ makes one sample, with the files that it needs.
import type { Work } from "./work";

export interface Sample {
  id: string;
  summary: string;
  work: Work;
}

const PROJECT_FILE = "ic11.toml";
const texts = import.meta.glob<string>("./**/*.{c,h,toml}", {
  base: "../../../../samples",
  query: "?raw",
  import: "default",
  eager: true,
});
const files = Object.entries(texts).map(([path, text]) => {
  const cut = path.lastIndexOf("/");
  return { folder: path.slice(0, cut), name: path.slice(cut + 1), text };
});

function firstSentence(text: string): string {
  const comment = /^(?:(?:\/\/|#).*\n)*/.exec(text)?.[0] ?? "";
  return (comment.replace(/^(\/\/|#) ?/gm, "").split(/(?<=\.)\s/)[0] ?? "").replaceAll("\n", " ");
}

function sampleOf(scenario: (typeof files)[number]): Sample {
  const beside = files.filter(({ folder }) => folder === scenario.folder);
  const project = beside.find(({ name }) => name === PROJECT_FILE);
  const own = beside.filter((file) => project ?? (file === scenario || scenario.text.includes(`"${file.name}"`)));
  const [program, ...others] = own.filter(({ name }) => name.endsWith(".c"));
  if (!program) throw new Error(`${scenario.name} names no program`);
  const name = scenario.name.replace(".toml", "");
  return {
    id: `sample:${name}`,
    summary: firstSentence((project ?? (others.length ? scenario : program)).text),
    work: {
      title: name.replace(/^./, (letter) => letter.toUpperCase()).replaceAll("_", " "),
      files: Object.fromEntries(own.map(({ name, text }) => [name, text])),
      program: program.name,
      scenario: scenario.name,
      choices: /^loader = true/m.test(scenario.text) ? { loader: true } : {},
    },
  };
}

export const samples = files.filter(({ name }) => name.endsWith(".toml") && name !== PROJECT_FILE).map(sampleOf);
export const firstSample = samples.find(({ id }) => id === "sample:thermostat") as Sample;
