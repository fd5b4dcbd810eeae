import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./fixtures";
import { fragmentOf, Playground } from "./playground";

const work = (text: string, title = "Linked") => ({ title, files: { "main.c": text }, program: "main.c", choices: {} });

test("opening a sample or a link keeps the edited work, and only a confirmed delete ends it", async ({ app }) => {
  await app.replace("void main(void) { d0.Setting = 11; }");
  await app.title.fill("Mine");
  await app.open("Thermostat");
  await expect(app.source).toContainText("Keeps a room");
  await app.follow(fragmentOf(work("void main(void) { d0.Setting = 12; }", "Mine")));
  await expect(app.title).toHaveValue("Mine 2");
  await app.open("Mine", "Your programs");
  await expect(app.source).toContainText("Setting = 11");

  await app.button("Open").click();
  app.page.once("dialog", (dialog) => void dialog.dismiss());
  await app.button("Delete Mine").click();
  await expect(app.button("Delete Mine")).toBeVisible();
  app.page.once("dialog", (dialog) => void dialog.accept());
  await app.button("Delete Mine").click();
  await expect(app.button("Delete Mine")).toHaveCount(0);
  await app.page.keyboard.press("Escape");
});

test("a link carries the text and the options in its fragment", async ({ app }) => {
  await app.write("// 20 °C 🌡\nDevice lamp = d0;\nvoid main(void) { lamp.On = 1; }");
  await app.setOption("Leave the pins unnamed", true);
  const link = new URL(await app.copied("Copy link"));
  expect(link.href.replace(link.hash, "")).toBe(app.page.url());
  await app.replace("// Gone");
  await app.follow(link.hash);
  await expect(app.source).toContainText("// 20 °C 🌡");
  await expect(app.output).toHaveText("s d0 On 1");
  await expect(app.page).not.toHaveURL(/#/);
});

const headers = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`h${index}.h`, ""]));
const crowded = { ...work(""), files: { "main.c": "// crowded", ...headers } };

for (const [what, fragment, reason] of [
  ["that is cut short", fragmentOf(work("void main(void) {}")).slice(0, -9), "damaged"],
  ["that is no base 64", "#work=%%%", "damaged"],
  ["with a path for a file", fragmentOf({ ...work(""), files: { "main.c": "", "../x.h": "" } }), "damaged"],
  ["with an option out of range", fragmentOf({ ...work(""), choices: { max_lines: -1 } }), "damaged"],
  ["with an unknown option", fragmentOf({ ...work(""), choices: { turbo: true } }), "newer version"],
  ["with too many files", fragmentOf(crowded), "at most 20 files"],
  ["that unpacks to too much", fragmentOf(work(" ".repeat(20_000_000))), "too large for a link"],
] as const) {
  test(`a link ${what} opens nothing`, async ({ app }) => {
    await app.follow(fragment);
    await expect(app.notice).toContainText(reason);
    await expect(app.title).toHaveValue("Thermostat");
    await app.open("Thermostat");
    await expect(app.notice).toHaveCount(0);
  });
}

test("markup in a link's title, comments and errors stays text", async ({ app }) => {
  const markup = "<img src=x class=intruder><b class=intruder>";
  await app.follow(fragmentOf(work(`// ${markup}\nint\nnamed_by_hover;\n#error ${markup}\n`, markup)));
  await expect(app.title).toHaveValue(markup);
  await expect((await app.problems()).first()).toContainText(markup);
  await app.source.locator(".cm-lintRange-error").first().hover();
  await expect(app.page.locator(".cm-tooltip-lint")).toContainText(markup);
  await expect(app.page.locator("#open-menu")).toContainText(markup);
  await expect(app.page.locator(".intruder")).toHaveCount(0);
});

test("two tabs lose none of each other's work, and a full store is reported", async ({ newcomer: { app, host } }) => {
  host.pythonGate = Promise.resolve(false);
  const other = new Playground(await app.page.context().newPage());
  await app.page.goto(host.url);
  await other.page.goto(host.url);
  await app.replace("// first");
  await other.replace("// second");
  await app.page.reload();
  await expect(app.source).toHaveText("// first");
  await other.open("Thermostat", "Your programs");
  await app.replace("// first, again");
  await expect(other.source).toHaveText("// first, again");

  expect(await app.asksBeforeLeaving()).toBe(false);
  await other.button("Open").click();
  other.page.once("dialog", (dialog) => void dialog.accept());
  await other.button("Delete Thermostat").click();
  await expect(app.page.getByText("Not saved")).toBeVisible();
  expect(await app.asksBeforeLeaving()).toBe(true);
  await app.button("Save again").click();
  await expect(other.button("Delete Thermostat")).toBeVisible();

  await app.page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // It is full to within this size.
      }
    }
  });
  await app.replace(`// ${"longer ".repeat(100)}`);
  await expect(app.notice).toContainText("will not survive a reload");
  await expect(app.page.getByText("Not saved")).toBeVisible();
});

test("a link stays in the address for as long as the browser refuses to store it", async ({
  newcomer: { app, host },
}) => {
  host.pythonGate = Promise.resolve(false);
  await app.page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new Error("Refused");
    };
  });
  await app.page.goto(host.url + fragmentOf(work("// linked")));
  await expect(app.notice).toContainText("“Linked” will not survive a reload");
  await app.page.reload();
  await expect(app.source).toHaveText("// linked");
});

test("a page that comes Back reads the storage again, and tells what it cannot read", async ({ app }) => {
  await app.page.evaluate((json) => {
    localStorage.setItem("ic11:work:a", json);
    localStorage.setItem("ic11:work:b", "{");
    dispatchEvent(new Event("pageshow"));
  }, JSON.stringify(crowded));
  await app.open("Linked", "Your programs");
  await expect(app.source).toHaveText("// crowded");
  await expect(app.page.locator("#open-menu")).toContainText("cannot read 1 of your programs");
});

test("Ctrl+S downloads the file, and a paste beyond the limit leaves it as it is", async ({ app }) => {
  await app.replace("// 20 °C");
  await app.source.evaluate((editor) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "x".repeat(500_001));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await expect(app.notice).toContainText("at most 500,000 characters");
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.source.press("ControlOrMeta+s")]);
  expect(download.suggestedFilename()).toBe("thermostat.c");
  expect(readFileSync(await download.path(), "utf8")).toBe("// 20 °C");
});
