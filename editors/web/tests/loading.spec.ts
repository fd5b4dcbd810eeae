import { expect } from "@playwright/test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "./fixtures";
import { DIST } from "./host";
import { fragmentOf } from "./playground";

test("the folder has at most 20 MB, and no name that a host would hide", () => {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const sizes = files.map((each) => statSync(join(each.parentPath, each.name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(20_000_000);
  expect(files.filter(({ name }) => /^[_.]/.test(name))).toEqual([]);
});

test("a first visit can type while Python loads, and a new version finds that work and its breakpoints with no network", async ({
  newcomer,
}) => {
  const { app, host } = newcomer;
  let release = (): void => undefined;
  host.pythonGate = new Promise((resolve) => (release = () => resolve(true)));
  await app.page.goto(host.url);
  await expect(app.source).toContainText("Keeps a room near 20 °C");
  await expect(app.page.getByRole("progressbar", { name: "Loading Python" })).toHaveAttribute(
    "aria-valuenow",
    /^[1-9]\d$/,
  );
  await app.replace("void main(void) { d0.Setting = 41; }");
  await expect(app.output).toHaveCount(0);
  release();
  await expect(app.output).toHaveText("s d0 Setting 41");
  expect(await app.page.evaluate(() => typeof SharedArrayBuffer)).toBe("undefined");

  await expect.poll(() => app.page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  await app.source.press("F9");
  await app.page.getByLabel("Surroundings").selectOption("Bare devices");
  await expect(app.value("pin0.Setting")).toBeVisible();
  await app.page.getByLabel("Value to plot").fill("d0.Setting");
  await app.button("Plot").click();
  host.hasNewVersion = true;
  await app.page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(app.notice).toContainText("A new version of ic11 is ready");
  host.close();
  await app.page.context().setOffline(true);
  await Promise.all([app.page.waitForEvent("load"), app.button("Reload").click()]);
  await expect(app.source).toHaveText("void main(void) { d0.Setting = 41; }");
  await expect(app.output).toHaveText("s d0 Setting 41");
  await expect(app.notice).toHaveCount(0);
  await expect(app.page.locator(".cm-breakpoint")).toHaveCount(1);
  await expect(app.page.getByLabel("Surroundings")).toHaveValue("bare");
  await expect(app.page.getByRole("figure", { name: "d0.Setting" })).toBeVisible();
});

test("a link opens in a new browser, and a failed download can be tried again", async ({ newcomer: { app, host } }) => {
  const files = { "main.c": "void main(void) { d0.Setting = 7; }" };
  host.pythonGate = Promise.resolve(false);
  await app.page.goto(host.url + fragmentOf({ title: "Seven", files, program: "main.c", choices: {} }));
  await expect(app.title).toHaveValue("Seven");
  await expect(app.result).toContainText("Python did not start: the host answered 404");
  host.pythonGate = Promise.resolve(true);
  await app.button("Try again").click();
  await expect(app.output).toHaveText("s d0 Setting 7");
});

test("Help has the version, and leads to the manual and to the licences of all that is shipped", async ({ app }) => {
  const read = (name: string): string => readFileSync(join(DIST, name), "utf8");
  const menu = app.page.locator("#help-menu");
  await expect(menu).toContainText(/ic11 \d+\.\d+/);
  const addresses = await menu
    .locator("a")
    .evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""));
  expect(addresses).toContain("licenses.txt");
  for (const [file = "", heading] of addresses.map((address) => address.split("#"))) {
    expect(read(file)).toContain(heading ? `id="${heading}"` : "\n");
  }
  expect(read("manual/playground.html")).toContain('href="big-jobs.html#loaders"');
  for (const name of ["preact", "Pyodide", "CPython", "attrs", "chardet", "parsimonious", "Workbox"]) {
    expect(read("licenses.txt")).toContain(`\n## ${name}`);
  }
});
