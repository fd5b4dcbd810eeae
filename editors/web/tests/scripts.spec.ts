import { expect } from "@playwright/test";
import { test } from "./fixtures";

const SCRIPT = `# Heats at 20 degrees
alias sensor d0
define LIMIT 293
start:
l r0 sensor Temperature
move r1 r0
slt r2 r1 LIMIT
s d1 On r2
yield
j start
`;

const xml = (script: string): string =>
  `<?xml version="1.0"?><InstructionData><Title>Fen &amp; heater</Title><Instructions>${script}</Instructions></InstructionData>`;

test("a pasted script is checked, shrunk and turned into C", async ({ app }) => {
  await app.button("Paste IC10").click();
  await app.page.getByLabel("IC10 to open").fill(SCRIPT.replace("Temperature", "Temprature"));
  await app.button("Open script").click();
  await expect(app.title).toHaveValue(/^Pasted script/);
  await app.settled();
  const problems = app.page.getByRole("list", { name: "Problems" }).getByRole("listitem");
  await expect(problems).toHaveText([/the chip would fault here/]);
  await expect(app.result).toContainText(/1 error.*script\.ic10:4/);
  await expect(app.button("Copy the IC10")).toBeDisabled();
  await problems.getByRole("button", { name: "Change 'Temprature' to 'Temperature'" }).click();

  await app.tab("Shrunk").click();
  await expect(app.gauge("lines")).toHaveText(/^[56] of 128 lines, from 10$/);
  expect(await app.copied("Copy the IC10")).not.toContain("move");
  await app.tab("As C").click();
  await expect(app.output).toContainText("while (true)");
  await app.button("Edit this C").click();
  await expect(app.source).toContainText("sensor.Temperature");
  await expect(app.output).toContainText("sensor Temperature");
});

test("a dropped instruction.xml opens under its title, whatever its encoding", async ({ app }) => {
  await app.drop("instruction.xml", Buffer.from(`\ufeff${xml(SCRIPT.replaceAll("\n", "\r\n"))}`, "utf16le"));
  await expect(app.title).toHaveValue("Fen & heater");
  await expect(app.source.locator(".cm-line")).toHaveText(SCRIPT.split("\n"));
});

test("IC10 that is pasted over C is recognised", async ({ app }) => {
  await app.write(`${SCRIPT}yield\n`);
  await app.button("Open it as a script").click();
  await expect(app.tab("script.ic10")).toBeVisible();
});

for (const [name, bytes, reason] of [
  ["huge.ic10", Buffer.alloc(500_001, "#"), "'huge.ic10' is larger than the limit of 500,000 bytes"],
  ["world.xml", Buffer.from("<WorldData/>"), "'world.xml' has no <Instructions>"],
  ["cut.xml", Buffer.from(xml("yield").slice(0, -9)), "'cut.xml' is not valid XML"],
] as const) {
  test(`${name} is refused, and the open work stays`, async ({ app }) => {
    await app.drop(name, bytes);
    await expect(app.notice).toContainText(reason);
    await expect(app.title).toHaveValue("Thermostat");
  });
}

test("two files at once are refused", async ({ app }) => {
  await app.drop("a.ic10", Buffer.from("yield"), 2);
  await expect(app.notice).toContainText("one file at a time");
});
