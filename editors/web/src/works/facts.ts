// What scripts/facts.py has learnt from ic11 during the build.
import type { Work } from "./work";

declare const FACTS: {
  version: string;
  /** What the game's editor takes. It cuts the rest. */
  game: { lines: number; bytes: number };
  fileBytes: number;
  /** A regular expression. */
  fileName: string;
  samples: { id: string; summary: string; work: Work }[];
};

export const facts = FACTS;
