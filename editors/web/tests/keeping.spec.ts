import { expect } from "@playwright/test";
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
  expect(app.page.url()).not.toContain("#");
});

for (const [what, fragment, reason] of [
  ["that is cut short", fragmentOf(work("void main(void) {}")).slice(0, -9), "damaged"],
  ["that is no base 64", "#work=%%%", "damaged"],
  ["with a path for a file", fragmentOf({ ...work(""), files: { "main.c": "", "../x.h": "" } }), "damaged"],
  ["with an option out of range", fragmentOf({ ...work(""), choices: { max_lines: -1 } }), "damaged"],
  ["that unpacks to too much", fragmentOf(work(" ".repeat(20_000_000))), "too large for a link"],
] as const) {
  test(`a link ${what} opens nothing`, async ({ app }) => {
    await app.follow(fragment);
    await expect(app.notice).toContainText(reason);
    await expect(app.title).toHaveValue("Thermostat");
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
