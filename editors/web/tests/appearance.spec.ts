import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";

const isDark = (page: Page): Promise<boolean> =>
  page.locator(".source").evaluate((pane) => Number(/\d+/.exec(getComputedStyle(pane).backgroundColor)) < 128);

test("the theme follows the system until one is chosen", async ({ app }) => {
  expect(await isDark(app.page)).toBe(false);
  await app.page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark(app.page)).toBe(true);
  await app.button("Theme: system").click();
  await app.button("Theme: dark").click();
  expect(await isDark(app.page)).toBe(false);
  await app.button("Theme: light").click();
  await app.page.emulateMedia({ colorScheme: "light" });
});

test("a narrow window has one column, and nothing sticks out", async ({ app }) => {
  await app.page.setViewportSize({ width: 360, height: 800 });
  for (const tab of await app.page.getByRole("tablist", { name: "Tools" }).getByRole("tab").all()) {
    await tab.click();
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  expect((await app.result.boundingBox())?.width).toBe(360);
  expect(await app.copied("Copy the IC10")).toContain("yield");
  await app.tab("Devices").click();
  await expect(app.value("heater.On")).toBeAttached();
  await app.title.scrollIntoViewIfNeeded();
  await app.button("Step tick").click();
  await expect(app.value("heater.On")).toBeInViewport();
});

test("the keyboard reaches the samples, and gets out of the editor", async ({ app }) => {
  const { keyboard } = app.page;
  await app.button("Open").press("Enter");
  await app.button("New program").press("Tab");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await expect(app.title).toHaveValue("Airlock");
  await app.source.press("ControlOrMeta+a");
  await app.source.press("Escape");
  await keyboard.press("Tab");
  const splitter = app.page.getByRole("separator", { name: "Width of the source" });
  await expect(splitter).toBeFocused();
  const before = await app.result.boundingBox();
  await keyboard.press("ArrowLeft");
  await expect.poll(async () => (await app.result.boundingBox())?.width).toBeGreaterThan(before?.width ?? Infinity);
  await keyboard.press("ArrowRight");
});
