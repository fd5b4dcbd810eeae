// Times a cold load, and the recompile of each sample from a keystroke to the page showing the result.
import { chromium, type Page } from "@playwright/test";
import { cpus, loadavg } from "node:os";
import { launchOptions } from "./browser";
import { Host } from "./host";
import { Playground } from "./playground";

const LOADS = 5;
const EDITS = 5;

function report(name: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b).map((time) => (time / 1000).toFixed(2));
  console.log(`${name.padEnd(18)} ${sorted[sorted.length >> 1] ?? ""} s, of ${sorted.join(" ")}`);
}

/** The page's clock when it next finishes a compile, and when it last had a key. */
function nextResult(page: Page): Promise<{ done: number; key: number }> {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        let key = 0;
        addEventListener("keydown", (event) => (key = event.timeStamp), { once: true, capture: true });
        const observer = new MutationObserver(() => {
          if (!document.querySelector(".output[aria-busy=false] .cm-line")) return;
          observer.disconnect();
          resolve({ done: performance.now(), key });
        });
        observer.observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
      }),
  );
}

async function timeRecompiles(page: Page): Promise<void> {
  const app = new Playground(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 0 });
  for (const title of await page.locator(".samples strong").allTextContents()) {
    await app.open(title);
    const times = [];
    for (let edit = 0; edit < EDITS; edit++) {
      await page.locator(".bench:not([inert])").waitFor({ timeout: 0 });
      await app.source.press("ControlOrMeta+End");
      const [{ done, key }] = await Promise.all([nextResult(page), app.source.press("Space")]);
      times.push(done - key);
    }
    report(title, times);
  }
}

const host = await Host.start();
const loads = [];
for (let load = 1; load <= LOADS; load++) {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await page.goto(host.url);
  loads.push((await nextResult(page)).done);
  if (load === LOADS) await timeRecompiles(page);
  await browser.close();
}
host.close();

report("Cold load", loads);
console.log(`${cpus().length} cores, ${cpus()[0]?.model ?? ""}; load average ${loadavg()[1]?.toFixed(1) ?? ""}`);
