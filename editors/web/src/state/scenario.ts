// The scenario's verdict, which is worked out on request.
import { computed, effect, signal } from "@preact/signals";
import { building, reasonOf, Stopped } from "../python/client";
import type { Verdict, Workspace } from "../python/protocol";
import { change, program, visit, work, workspace } from "./library";
import { pause } from "./run";

const latest = signal<{ visit: number; workspace: Workspace; verdict?: Verdict; failure?: string } | null>(null);

export const checked = computed(() => (latest.value?.visit === visit.value ? latest.value : null));
export const isVerdictFresh = computed(() => checked.value?.workspace === workspace.value);

const underWay = signal<{ visit: number; workspace: Workspace; request: AbortController } | null>(null);

/** A check of another work, or of an earlier text, does not count. */
export const isChecking = computed(
  () => underWay.value?.visit === visit.value && underWay.value.workspace === workspace.value,
);

export async function checkScenario(file: string): Promise<void> {
  const asked = { visit: visit.value, workspace: workspace.value, request: new AbortController() };
  pause();
  stopCheck();
  underWay.value = asked;
  try {
    const verdict = await building.ask("check_scenario", { workspace: asked.workspace, file }, asked.request.signal);
    latest.value = { ...asked, verdict };
  } catch (error) {
    if (underWay.value === asked && isChecking.value) {
      latest.value = { ...asked, failure: error instanceof Stopped ? "The check was stopped." : reasonOf(error) };
    }
  }
  if (underWay.value === asked) underWay.value = null;
}

export function stopCheck(): void {
  underWay.value?.request.abort();
}

// A check that nobody wants may hold up a compile only as long as a new worker would take.
effect(() => {
  const timer = underWay.value && !isChecking.value ? setTimeout(stopCheck, building.startMs) : undefined;
  return () => clearTimeout(timer);
});

export function removeScenario(): void {
  const { files, scenario } = work.value;
  const others = Object.entries(files).filter(([name]) => name !== scenario);
  change({ scenario: undefined, isBare: undefined, files: Object.fromEntries(others) });
}

export function addScenario(): void {
  const scenario = "scenario.toml";
  const text = `format = 2
program = "${program.value}"
ticks = 20

# Before tick 5, something changes:
# [[change]]
# at = 5
# set = { d0.Temperature = "30 °C" }

# At the end of tick 5, this must hold:
# [[expect]]
# at = 5
# that = { d1.On = false }

[[expect]]
fault = false
`;
  change({ scenario, files: { [scenario]: text, ...work.value.files } });
}
