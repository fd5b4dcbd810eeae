// The requests that ic11/playground/ answers, and the messages that carry them to a worker and back.
import type { Choices } from "../works/work";

export interface Workspace {
  files: Record<string, string>;
  choices: Choices;
}

export interface Extent {
  from: number;
  to: number;
}

export interface Line {
  file: string;
  /** Counts from 1. */
  line: number;
}

export type Location = Line & Extent;

export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** Of a warning. */
  name: string | null;
  location: Location | null;
  notes: { message: string; location: Location | null }[];
  fix: (Extent & { title: string; text: string }) | null;
}

export interface Size {
  lines: number;
  bytes: number;
  maxLines: number;
  maxBytes: number;
}

export interface Product {
  problems: Problem[];
  text?: string;
  size?: Size;
  sizeBefore?: Size;
  loaders?: { text: string; size: Size }[];
  /** One for each line of the text. */
  origins?: (Location | null)[];
  /** The C file holds IC10. */
  isScript?: boolean;
}

export interface Proposal {
  text: string;
  kind: string;
  detail: string;
  title: string | null;
}

export interface CallHelp {
  label: string;
  parameters: string[];
  active: number;
  remark: string;
}

export interface Row {
  /** What names it in `RunView.opened`. */
  path: string;
  name: string;
  value: string;
  /** Its type in C, or its unit. */
  type: string;
  /** What sets it, unless it is constant, and what plots it. */
  expression: string | null;
  place: string | null;
  /** Empty until it is opened. */
  children: Row[] | null;
}

export interface Card {
  key: string;
  kind: string;
  label: string | null;
  pins: string[];
  rows: Row[];
  hidden: number;
}

export interface Series {
  place: string;
  unit: string;
  ticks: number[];
  values: (number | null)[];
  now?: string;
  failure?: string;
}

export interface RunView {
  breakpoints: Record<string, number[]>;
  plots: string[];
  opened: string[];
  thread: number | null;
}

export type Action =
  | { kind: "look" }
  | { kind: "ticks"; count: number }
  | { kind: "line" }
  | { kind: "assign"; target: string; value: string; frame: number | null };

export interface RunState {
  isNew: boolean;
  /** The one that is under way, or was last. */
  tick: number;
  ticksDone: number;
  isOver: boolean;
  stop: { reason: "breakpoint" | "step" | "fault" | "end"; text: string; place: Line | null } | null;
  /** Why a value was not set. */
  refusal: string | null;
  thread: number;
  threads: { id: number; name: string }[];
  variables: { title: string; frame: number; place: Line | null; rows: Row[] }[];
  cards: Card[];
  /** With only the points since the last answer. */
  plots: Series[];
  printed: string[];
  notices: string[];
}

export interface Verdict {
  ticks: number;
  expectations: {
    place: Line;
    when: string;
    what: string;
    outcome: "met" | "failed" | "open";
    account: string | null;
  }[];
  faults: string[];
  notices: string[];
  plots: Series[];
}

export interface InFile {
  workspace: Workspace;
  file: string;
}

/** `visit` tells one program from another whose file has the same name. */
type InVisit = InFile & { visit: number };
type AtOffset = InVisit & { offset: number };

export interface Editing {
  analyse(request: InVisit): Problem[];
  complete(request: AtOffset): { from: number; proposals: Proposal[] } | null;
  help_with_call(request: AtOffset): CallHelp | null;
  hover(request: AtOffset): (Extent & { code: string; remark: string }) | null;
  read_file(request: { name: string; data: string }): { text: string; isScript: boolean; title: string };
}

export interface Building {
  compile_program(request: InFile): Product;
  shrink(request: InFile): Product;
  turn_into_c(request: InFile): Product;
  check_scenario(request: InFile): Verdict;
  run(request: {
    workspace: Workspace;
    setup: { file: string; scenario: string | null; serial: string };
    view: RunView;
    action: Action;
  }): RunState;
}

export interface Services {
  editing: Editing;
  building: Building;
}

export interface Progress {
  caption: string;
  /** Null if it cannot be told. */
  fraction: number | null;
}

/** A worker is named for its service, takes requests as JSON text, and answers them in order. */
export type FromWorker =
  | { kind: "progress"; progress: Progress }
  | { kind: "ready" }
  | { kind: "answer"; json: string }
  | { kind: "crash"; reason: string };
