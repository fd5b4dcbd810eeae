import { expect } from "@playwright/test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "./fixtures";
import { fragmentOf, sampleText } from "./playground";

const TABLE = `const num table[] = {${Array.from({ length: 300 }, (_, index) => (index ** 3 % 9973) + 0.5).join(", ")}};
void main(void) { d1.Setting = table[(int)d0.Setting]; }`;

test("it opens on a sample, whose IC10 is measured and can be copied", async ({ app }) => {
  const lines = (await app.copied("Copy the IC10")).trimEnd().split("\n");
  expect(lines).toContain("l r0 sensor Temperature");
  await expect(app.output.locator(".cm-line")).toHaveText(lines);
  await expect(app.gauge("lines")).toHaveText(`${lines.length} of 128 lines`);
  await expect(app.gauge("bytes")).toHaveText(`${lines.join("\r\n").length} of 4096 bytes`);
});

test("every C file of the samples is in the menu", async ({ app }) => {
  const all = readdirSync(join(import.meta.dirname, "../../../samples"), { recursive: true, withFileTypes: true });
  const shown = [];
  await app.button("Open").click();
  const titles = await app.page.getByRole("region", { name: "Samples" }).locator("strong").allTextContents();
  await app.page.keyboard.press("Escape");
  for (const title of titles) {
    await app.open(title);
    await expect(app.title).toHaveValue(title);
    shown.push(...(await app.page.getByRole("tablist", { name: "Files" }).getByRole("tab").allTextContents()));
  }
  const programs = (names: string[]) => names.filter((name) => name.endsWith(".c")).sort();
  expect(programs(shown)).toEqual(programs(all.map(({ name }) => name)));
  await app.open("Airlocks");
  await expect(app.page.getByLabel("Move tables into loaders")).toBeChecked();
});

test("each chip of a project is compiled with its header and its own options", async ({ app }) => {
  await app.open("Outpost");
  await app.tab("panel.c").click();
  await expect(app.output).toContainText("alias display d2");
  await app.tab("outpost.h").click();
  await expect(app.source).toContainText("shared");
  await expect(app.output).toContainText("alias display d2");
});

test("typing recompiles, and what is out of date cannot be copied", async ({ app }) => {
  await app.write("void main(void) {\n    d0.Setting = 6 * 7;\n}");
  await expect(app.output).toHaveText("s d0 Setting 42");
  await app.source.press("ArrowUp");
  await app.source.press("End");
  await app.source.pressSequentially(" d1.On = ");
  await expect(app.result).toContainText("1 error");
  await expect(app.result.getByRole("button", { name: /^main\.c:\d/ })).toBeVisible();
  await expect(app.button("Copy the IC10")).toBeDisabled();
  expect(await app.canFocus(app.result.locator(".cm-content"))).toBe(false);
  await app.source.pressSequentially("1;");
  await expect(app.output.locator(".cm-line")).toHaveText(["s d0 Setting 42", "s d1 On 1"]);
});

test("pointing at a line marks its lines on the other side", async ({ app }) => {
  const position = { x: 20, y: 10 };
  await app.source.getByText("sensor.Temperature").hover({ position });
  await expect(app.output.locator(".cm-linked")).toHaveText(["l r0 sensor Temperature"]);
  await app.output.locator(".cm-line", { hasText: "yield" }).hover({ position });
  await expect(app.source.locator(".cm-linked")).toHaveText([/yield\(\);/]);
  await app.output.press("ControlOrMeta+Home");
  await app.output.press("ArrowDown");
  await app.output.press("ArrowDown");
  await expect(app.source.locator(".cm-linked")).toHaveText([/sensor.Temperature/]);
});

test("options change the IC10", async ({ app }) => {
  await app.setOption("Leave the pins unnamed", true);
  await expect(app.output).toContainText("l r0 d0 Temperature");
});

test("a program that does not fit is told what would help, each loader has a Copy, and a long compile can be stopped", async ({
  app,
}) => {
  await app.write(TABLE);
  await expect(app.result).toContainText("It does not fit on a chip");
  expect(Number(await app.gauge("lines").getAttribute("aria-valuenow"))).toBeGreaterThan(128);
  await expect(app.button("Copy the IC10")).toBeDisabled();
  await expect((await app.problems()).last()).toContainText("with --loader it fits");
  await app.setOption("Move tables into loaders", true);
  expect(await app.copied("Copy loader 1")).toMatch(/^#.* 1 of \d/);
  expect(await app.copied("Copy loader 2")).toMatch(/^#.* 2 of \d/);
  expect(await app.copied("Copy the IC10")).toContain("s d1 Setting");

  // The result of an earlier text stays in view during a long compile, but in no way can it be copied.
  const texts = [app.result.locator("pre").first(), app.result.locator(".cm-content")];
  await app.result.locator("summary").first().click();
  for (const text of texts) expect(await app.canFocus(text)).toBe(true);
  const writes = Array.from(
    { length: 900 },
    (_, index) => `if (d0.Setting > ${index}) d1.Setting = d2.Setting * ${index};`,
  );
  await app.replace(`void main(void) {\n${writes.join("\n")}\n}`);
  await expect(app.button("Stop")).toBeVisible();
  await expect(app.button("Copy the IC10")).toBeDisabled();
  await expect(app.button("Copy loader 1")).toBeDisabled();
  for (const text of texts) expect(await app.canFocus(text)).toBe(false);
  await app.title.fill("Still alive");
  await expect(app.page).toHaveTitle(/^Still alive/);
  await app.button("Stop").click();
  await expect(app.result).toContainText("Stopped");
  expect(await app.canFocus(app.result.locator(".cm-content"))).toBe(false);
  await app.replace(sampleText("battery_monitor.c"));
  await expect(app.output).toContainText("Channel0");
  await app.helpIsReady();
});

test("a link that raises a limit does not hide that the game would cut the text", async ({ app }) => {
  const files = { "main.c": `void main(void) { ${"yield(); ".repeat(130)}}` };
  await app.follow(fragmentOf({ title: "Long", files, program: "main.c", choices: { max_lines: 1000, level: "0" } }));
  await expect(app.result.getByRole("alert")).toContainText("The game takes 128 lines and 4096 bytes");
  await expect(app.gauge("lines")).toHaveClass(/over/);
});

test("nesting that the browser has no stack for is an error, after which all goes on", async ({ app }) => {
  const nested = (depth: number) => `void main(void) { d1.Setting = ${"(".repeat(depth)}d0.On${")".repeat(depth)}; }`;
  await app.write(nested(250));
  await expect(app.result).toContainText("nests too deeply to be compiled in a browser");
  await app.replace(nested(63));
  await expect(app.output).toContainText("s d1 Setting r0");
  await app.helpIsReady();
});
