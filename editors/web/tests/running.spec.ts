import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { sampleText } from "./playground";

const COUNTER = `Device sensor = d0, lamp = d1;
int total;
int twice(int n) {
    int sum = n + n;
    return sum;
}
void main(void) {
    for (int lap = 1;; lap++) {
        total += twice(lap);
        lamp.On = sensor.Temperature < 290;
        printf("<b>lap</b> %d\\n", lap);
        yield();
    }
}`;

test("it steps a tick at a time, runs, pauses and resets", async ({ app }) => {
  await app.write(COUNTER);
  const clock = app.page.getByRole("timer");
  await app.button("Step tick").click();
  await expect(clock).toHaveText("Tick 1");
  await app.button("Step tick").click();
  await expect(app.value("total")).toHaveValue("6");
  await expect(app.page.getByRole("log")).toHaveText("1: <b>lap</b> 1\n2: <b>lap</b> 2");

  await app.button("Run").click();
  await expect(clock).toHaveText(/Tick \d\d/);
  await app.button("Pause").click();
  // A request that was under way is answered before this edit is.
  await app.set("total", "-1 - 1");
  await expect(app.value("total")).toHaveValue("-2");
  const tick = Number(await clock.locator("b").textContent());
  await app.button("Step tick").click();
  await expect(app.value("total")).toHaveValue(String(2 * (tick + 1) - 2));

  await app.button("Reset").click();
  await expect(app.page.getByRole("log")).toHaveCount(0);
  await expect(clock).toHaveText("Tick 0");
});

test("a reading is edited as it runs, and a bad value is refused", async ({ app }) => {
  await app.write(COUNTER);
  await app.button("Run").click();
  await expect(app.value("lamp.On")).toHaveValue("1");
  await app.set("sensor.Temperature", "30 °C");
  await expect(app.value("lamp.On")).toHaveValue("0");
  await app.set("sensor.Temperature", "5 kPa");
  await expect(app.notice).toContainText(/sensor\.Temperature was not set: .*is a pressure/);
  await expect(app.value("sensor.Temperature")).toHaveValue("303.15");
  await expect(app.button("Pause")).toBeVisible();
  await app.set("sensor.Temperature", "5 °C");
  await expect(app.notice).toHaveCount(0);
  await app.replace("void main(void) { oops; }");
  await expect(app.button("Run")).toBeDisabled();
});

test("a card shows its other properties on request, and the scenario's physics move them", async ({ app }) => {
  await app.tab("Devices").click();
  const card = app.page.getByRole("article", { name: "sensor" });
  await expect(card).toContainText("StructureGasSensor");
  await card.getByRole("button", { name: /more/ }).click();
  await expect(app.value("sensor.RatioOxygen")).toHaveValue(/^0\.\d/);
  await expect(app.value("sensor.Temperature")).toHaveValue("280.15");
  await app.button("Run").click();
  await expect(app.value("sensor.Temperature")).toHaveValue(/^(28[1-9]|29)/);
  await app.page.getByLabel("Surroundings").selectOption("Bare devices");
  await expect(app.page.getByRole("article", { name: "room" })).toHaveCount(0);
});

test("a sample that has become another program is offered bare devices, and new plots", async ({ app }) => {
  await app.tab("Devices").click();
  await expect(app.page.getByRole("figure", { name: "sensor.Temperature" })).toBeVisible();
  await app.replace('Device lamp = device(d0, "StructureGrowLight");\nvoid main(void) { lamp.On = 1; }');
  await app.button("Run with bare devices").click();
  await expect(app.page.getByRole("figure").first()).toHaveAccessibleName("lamp.On");
  await expect(app.page.getByRole("region", { name: "Plots" })).not.toContainText("nothing is called");
  await app.button("Step tick").click();
  await expect(app.value("lamp.On")).toHaveValue("1");
});

test("a device's value and a C variable are plotted", async ({ app }) => {
  const chart = (name: string) => app.page.getByRole("figure", { name }).locator(".chart");
  await app.write(COUNTER);
  await app.tab("Devices").click();
  await app.button("Plot total").click();
  await expect(app.page.getByRole("figure").first()).toHaveAccessibleName("total");
  await app.page.getByLabel("Value to plot").fill("main.lap");
  await app.button("Plot").click();
  for (let tick = 0; tick < 3; tick++) await app.button("Step tick").click();
  await expect(chart("total")).toHaveAttribute("aria-label", "3 values from 2 to 12");
  await expect(chart("main.lap")).toHaveAttribute("aria-label", "3 values from 1 to 3");
  await expect(chart("lamp.On")).toHaveAttribute("aria-label", "3 values from 1 to 1");
  await app.page.getByLabel("Value to plot").fill("totl");
  await app.button("Plot").click();
  await expect(app.page.getByRole("figure", { name: "totl" })).toContainText("did you mean 'total'");
});

test("a breakpoint moves with its line, stops there and shows the variables", async ({ app }) => {
  await app.write(COUNTER);
  await app.page.locator(".cm-breakpoints .cm-gutterElement").nth(4).click();
  await app.source.press("ControlOrMeta+Home");
  await app.source.press("Enter");
  await app.button("Run").click();
  await expect(app.source.locator(".cm-stopped")).toHaveText(/return sum;/);
  await expect(app.page.getByRole("status")).toContainText("Stopped at a breakpoint main.c:6");
  await expect(app.value("twice.sum")).toHaveValue("2");
  await app.button("Run").click();
  await expect(app.value("twice.sum")).toHaveValue("4");
  await expect(app.value("main.lap")).toHaveValue("2");
  await app.page.keyboard.press("F10");
  await expect(app.source.locator(".cm-stopped")).toHaveText(/lamp\.On =/);

  await app.source.getByText("return").click();
  await app.source.press("F9");
  await app.button("Run").click();
  await expect(app.page.getByRole("timer")).toHaveText(/Tick \d\d/);
});

test("a run that never pauses leaves the page alive, and a fault stops on its line", async ({ app }) => {
  await app.write(
    "Device lever = d0, counter = d1;\nvoid main(void) {\nfor (int i = 0; !lever.On; i++) counter.Setting = i;\nassert(!lever.On);\n}",
  );
  await app.button("Run").click();
  await expect(app.value("counter.Setting")).toHaveValue(/^\d{3}/);
  await app.button("Pause").click();
  await app.value("lever.On").fill("1");
  await app.button("Run").click();
  await expect(app.page.getByRole("status")).toContainText("AssertionFailed");
  await expect(app.source.locator(".cm-stopped")).toHaveText(/assert/);
});

test("the scenario tab shows each expectation, and why one fails", async ({ app }) => {
  const verdict = app.page.getByRole("region", { name: "Verdict" });
  await app.tab("Scenario").click();
  await expect(verdict).toContainText("Passed: 4 of 4 met in 1800 ticks");
  await expect(verdict.getByRole("figure", { name: "room.temperature" }).locator(".chart")).toHaveAttribute(
    "aria-label",
    /^1800 values from 280\.\d+ to 295\.\d+$/,
  );
  await app.replace(sampleText("thermostat.c").replace("margin = 2", "margin = 4"));
  await expect(verdict).toContainText("Changed since the last check");
  await app.button("Check").click();
  await expect(verdict).toContainText("Failed");
  const failed = verdict.getByRole("listitem").filter({ has: app.page.getByRole("img", { name: "failed" }) });
  await expect(failed.filter({ hasText: "Always" })).toContainText(/At tick \d+, room\.temperature = 29/);
});

test("a program can be given a scenario, whose long check ends at Stop or an edit", async ({ app }) => {
  const verdict = app.page.getByRole("region", { name: "Verdict" });
  await app.write(COUNTER);
  await app.tab("Scenario").click();
  await app.button("Add a scenario").click();
  await expect(verdict).toContainText("Passed: 1 of 1");
  const endless = 'format = 2\nprogram = "main.c"\nticks = "9000 h"\n[[expect]]\nfault = false';
  await app.replace(endless, app.page.getByRole("textbox", { name: "Scenario" }));
  await app.button("Check").click();
  await expect(verdict.getByRole("progressbar")).toHaveAccessibleName(/^Tick [\d,]+ of 64,800,000/);
  await verdict.getByRole("button", { name: "Stop" }).click();
  await expect(verdict).toContainText("The check was stopped.");
  await app.button("Check").click();
  await expect(verdict.getByRole("progressbar")).toHaveAccessibleName(/^Tick/);
  await app.replace(COUNTER.replace("n + n", "3 * n"));
  await expect(verdict).toContainText("Changed since the last check");
  await app.settled();
  app.page.once("dialog", (dialog) => void dialog.accept());
  await app.button("Remove the scenario").click();
  await expect(app.button("Add a scenario")).toBeVisible();
  await app.button("Step tick").click();
  await expect(app.value("total")).toHaveValue("3");
});
