import { expect } from "@playwright/test";
import { test } from "./fixtures";

const SENSOR = '// 🌡🌡 Each of these is two units long.\nDevice sensor = device(d0, "StructureGasSensor");\n';

test("an error is underlined and listed, and its fix can be applied and undone", async ({ app }) => {
  await app.write(`${SENSOR}void main(void) { db.Setting = sensor.Temprature; }`);
  const problems = await app.problems();
  await expect(problems).toHaveText([/Temprature.*main\.c:3/]);
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("Temprature");
  await problems.getByRole("button", { name: "Change 'Temprature' to 'Temperature'" }).click();
  await expect(app.output).toContainText("sensor Temperature");
  await expect(problems).toHaveCount(0);
  await expect(app.source).toBeFocused();

  await app.source.press("ControlOrMeta+z");
  await problems.getByRole("button", { name: "main.c:3" }).click();
  await expect(app.source).toBeFocused();
  await app.settled();
  await app.source.locator(".cm-lintRange-error").hover();
  await app.page
    .locator(".cm-tooltip")
    .getByRole("button", { name: /Change/ })
    .click();
  await expect(app.source).toContainText("db.Setting = sensor.Temperature; }");

  await app.source.press("ControlOrMeta+z");
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("Temprature");
  await app.source.press("ControlOrMeta+Home");
  await app.source.press("F8");
  await app.source.press("ControlOrMeta+.");
  await expect(app.source).toContainText("db.Setting = sensor.Temperature; }");
});

test("a warning is listed with its name, and the program still compiles", async ({ app }) => {
  await app.write("void main(void) { int spare; d0.On = 1; }");
  await expect(await app.problems()).toHaveText([/'spare'.*-Wunused-variable/]);
  await expect(app.output).toHaveText("s d0 On 1");
});

test("completion offers the properties that the device has", async ({ app }) => {
  await app.write(`${SENSOR}void main(void) {\n    db.Setting = 1;\n}`);
  await app.source.press("ArrowUp");
  await app.source.press("End");
  await app.source.pressSequentially(" db.Setting = sensor.RatioOxy");
  await expect(app.page.getByRole("listbox").getByRole("option", { selected: true })).toContainText("RatioOxygen");
  await app.page.getByRole("listbox").getByRole("option", { selected: true }).click();
  await app.source.press(";");
  await expect(app.output).toContainText("sensor RatioOxygen");
});

test("hover describes a name, and a call shows its parameters", async ({ app }) => {
  await app.write(
    "// Doubles it.\nnum twice(num first, num second) { return 2 * first; }\nvoid main(void) { d0.Setting =\ntwice(1, 2);\n}",
  );
  const description = app.page.locator(".description");
  await app.source.locator(".cm-line", { hasText: "twice(1" }).hover({ position: { x: 20, y: 10 } });
  await expect(description).toHaveText(/num twice\(num first, num second\).*Doubles it\./);
  await app.title.hover();
  await app.source.press("Home");
  await app.source.pressSequentially("twice(3, ");
  await expect(description.locator("b")).toHaveText("num second");
});
