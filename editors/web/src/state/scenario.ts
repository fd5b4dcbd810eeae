// The scenario's verdict, which is worked out on request.
import { computed, signal } from "@preact/signals";
import { building, reasonOf, Stopped } from "../python/client";
import type { Verdict, Workspace } from "../python/protocol";
import { change, program, visit, work, workspace } from "./library";
import { pause } from "./run";

const latest = signal<{ visit: number; workspace: Workspace; verdict?: Verdict; failure?: string } | null>(null);

export const checked = computed(() => (latest.value?.visit === visit.value ? latest.value : null));
export const isVerdictFresh = computed(() => checked.value?.workspace === workspace.value);
export const isChecking = signal(false);

export async function checkScenario(file: string): Promise<void> {
  const asked = { visit: visit.value, workspace: workspace.value };
  pause();
  isChecking.value = true;
  try {
    latest.value = { ...asked, verdict: await building.ask("check_scenario", { workspace: asked.workspace, file }) };
  } catch (error) {
    latest.value = { ...asked, failure: error instanceof Stopped ? "The check was stopped." : reasonOf(error) };
  }
  isChecking.value = false;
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
