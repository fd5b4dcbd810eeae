// Takes the picture that the README shows.
import { chromium } from "@playwright/test";
import { join } from "node:path";
import { launchOptions } from "./browser";
import { Host } from "./host";
import { Playground } from "./playground";

const host = await Host.start();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
const app = new Playground(page);
page.setDefaultTimeout(0);
await page.goto(host.url);
await page.getByRole("separator", { name: "Height of the editors" }).press("ArrowUp");
await page.getByRole("figure").first().waitFor();
await page.getByLabel("Speed").selectOption("100× speed");
await app.button("Run").click();
await page
  .getByRole("timer")
  .getByText(/^[6-9]\d\d$/)
  .waitFor();
await app.source.getByText("heater.On").first().hover();
await app.output.locator(".cm-linked").first().waitFor();
await page.getByText("Completion starts when").waitFor({ state: "detached" });
await page.screenshot({ path: join(import.meta.dirname, "../../../docs/playground.png") });
await browser.close();
host.close();
