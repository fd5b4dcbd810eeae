// Drives the run. Python does one short action at a time, and starts afresh by itself when the program has changed.
import { batch, computed, effect, signal } from "@preact/signals";
import { building, reasonOf, Stopped } from "../python/client";
import type { Action, RunState, Series } from "../python/protocol";
import { isScript } from "../works/work";
import { byValue } from "./by-value";
import { code, program, showFile, visit, work, workspace } from "./library";
import { complain, notice } from "./notice";
import { dockTab } from "./pointing";
import { compiling, product } from "./results";
import { chosenThread, plotted, runView, suggested } from "./run-view";

const FRAME_MS = 100;
/** A run that nobody has started must not hold up the compile of the next keystroke. */
const QUIET_MS = 800;
const MOST_TICKS_ASKED = 1_000_000;
const MOST_POINTS = 5000;

export const ticksPerSecond = signal(20);
export const usesScenario = computed(() => work.value.scenario !== undefined && !work.value.isBare);
/** The tick at whose end to pause. */
const goal = signal(0);
const resets = signal(0);

const request = byValue(() => {
  const scenario = (usesScenario.value && work.value.scenario) || null;
  // A scenario names its own programs, so the run stays as the user looks from one to another.
  const setup = { file: scenario ?? program.value, scenario, serial: `${visit.value}.${resets.value}` };
  return { workspace: scenario ? workspace.value : code.value, setup };
});

const latest = signal<{ visit: number; request: typeof request.value; state?: RunState; failure?: string } | null>(
  null,
);
const own = computed(() => (latest.value?.visit === visit.value ? latest.value : null));

export const runState = computed(() => own.value?.state);
export const runFailure = computed(() => own.value?.failure);
export const isRunFresh = computed(() => own.value?.request === request.value);
const ticksDone = computed(() => (isRunFresh.value && runState.value?.ticksDone) || 0);
export const isRunning = computed(() => goal.value > ticksDone.value);
export const stop = computed(() => (isRunFresh.value && !isRunning.value ? runState.value?.stop : null));
/** A program that does not fit has a size, and can be run. */
export const hasErrors = computed(() => !isScript(program.value) && product.value !== undefined && !product.value.size);
const mayAsk = computed(() => compiling.isFresh.value && !hasErrors.value);

export const isPreparing = signal(false);

const actions: Action[] = [];
let isAsking = false;
let underWay = new AbortController();

export function play(): void {
  runTo(Infinity);
}

export function stepTick(): void {
  runTo((isRunning.value && goal.value < Infinity ? goal.value : ticksDone.value) + 1);
}

export function pause(): void {
  goal.value = 0;
}

export function stepLine(): void {
  pause();
  dockTab.value = "run";
  queue({ kind: "line" });
}

export function reset(): void {
  pause();
  resets.value++;
  queue({ kind: "look" });
}

export function giveUp(): void {
  underWay.abort();
}

export function assign(target: string, value: string, frame: number | null): void {
  notice.value = null;
  queue({ kind: "assign", target, value, frame });
}

export function followRun(): void {
  visit.subscribe(() => {
    pause();
    actions.length = 0;
  });
  effect(() => {
    if (hasErrors.value && compiling.isFresh.value) pause();
  });
  runView.subscribe(() => {
    if (own.peek() && !isRunning.peek()) queue({ kind: "look" });
  });
  effect(() => {
    if (!mayAsk.value || isRunFresh.value || dockTab.value !== "run") return;
    const timer = setTimeout(() => queue({ kind: "look" }), own.peek() ? QUIET_MS : 0);
    return () => clearTimeout(timer);
  });
  mayAsk.subscribe(() => setTimeout(() => void keepAsking()));
}

function runTo(tick: number): void {
  goal.value = tick;
  dockTab.value = "run";
  void keepAsking();
}

function queue(action: Action): void {
  actions.push(action);
  setTimeout(() => void keepAsking());
}

async function keepAsking(): Promise<void> {
  if (isAsking) return;
  isAsking = true;
  let due = 0;
  while (mayAsk.value && (actions.length || isRunning.value)) {
    const [action, now] = [actions.shift(), performance.now()];
    if (action) await perform(action);
    else if (now < due) await new Promise((resolve) => setTimeout(resolve, Math.min(due - now, FRAME_MS)));
    else {
      const wanted = Math.min(Math.ceil((ticksPerSecond.value * FRAME_MS) / 1000), MOST_TICKS_ASKED);
      const count = Math.min(wanted, goal.value - ticksDone.value);
      due = now + (1000 * count) / ticksPerSecond.value;
      await perform({ kind: "ticks", count });
    }
  }
  isAsking = false;
}

async function perform(action: Action): Promise<void> {
  const asked = { visit: visit.value, request: request.value };
  underWay = new AbortController();
  isPreparing.value = !isRunFresh.value;
  try {
    const state = await building.ask("run", { ...asked.request, view: runView.value, action }, underWay.signal);
    const earlier = state.isNew ? [] : (latest.value?.state?.plots ?? []);
    const plots = state.plots
      .filter((plot) => !isDeadSuggestion(plot))
      .map((plot) =>
        joined(
          earlier.find(({ place }) => place === plot.place),
          plot,
        ),
      );
    batch(() => {
      latest.value = { ...asked, state: { ...state, plots } };
      if (asked.visit === visit.value) suggestPlots(state);
      if (state.refusal && action.kind === "assign") complain(`${action.target} was not set: ${state.refusal}`);
      if (isRunFresh.value && (action.kind === "ticks" || action.kind === "line")) arrive(state);
    });
  } catch (error) {
    if (asked.request !== request.value) return;
    latest.value = {
      ...asked,
      failure: error instanceof Stopped ? "it was stopped. Reset starts it again." : reasonOf(error),
    };
    actions.length = 0;
    pause();
  } finally {
    isPreparing.value = false;
  }
}

function arrive({ stop, isOver, ticksDone }: RunState): void {
  if (stop || isOver || ticksDone >= goal.value) pause();
  if (stop) chosenThread.value = null;
  if (stop?.place && stop.place.file in work.value.files) showFile(stop.place.file);
}

function isDeadSuggestion({ place, failure }: Series): boolean {
  return failure !== undefined && Boolean(suggested.value?.includes(place));
}

/** Something to watch, until the user chooses. A suggestion goes when its device does. */
function suggestPlots({ plots, cards, isNew }: RunState): void {
  const dead = plots.filter(isDeadSuggestion).map(({ place }) => place);
  if (suggested.value && !dead.length) return;
  const isDue = isNew || !suggested.value;
  plotted.value = plotted.value.filter((place) => !dead.includes(place));
  suggested.value = suggested.value?.filter((place) => !dead.includes(place)) ?? [];
  if (isDue && !plotted.value.length) {
    plotted.value = suggested.value = cards.flatMap(({ rows }) => rows[0]?.place ?? []).slice(0, 2);
  }
}

function joined(earlier: Series | undefined, later: Series): Series {
  const ticks = [...(earlier?.ticks ?? []), ...later.ticks].slice(-MOST_POINTS);
  const values = [...(earlier?.values ?? []), ...later.values].slice(-MOST_POINTS);
  return { ...later, ticks, values };
}
