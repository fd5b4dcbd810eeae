import { test as base, expect, type Browser } from "@playwright/test";
import { Host } from "./host";
import { Playground } from "./playground";

interface Visitor {
  app: Playground;
  host: Host;
  /** Uncaught errors, and requests that leave the page's folder. */
  offences: string[];
}

const VIEWPORT = { width: 1280, height: 800 };

async function asVisitor(browser: Browser, use: (visitor: Visitor) => Promise<void>): Promise<void> {
  const host = await Host.start();
  const { url } = host;
  const context = await browser.newContext({ viewport: VIEWPORT, permissions: ["clipboard-read", "clipboard-write"] });
  const offences: string[] = [];
  context.on("weberror", (error) => offences.push(String(error.error())));
  context.on("request", (request) => {
    if (!request.url().startsWith(url) && !request.url().startsWith("blob:")) offences.push(request.url());
  });
  await use({ app: new Playground(await context.newPage()), host, offences });
  await context.close();
  host.close();
}

export const test = base.extend<{ app: Playground; newcomer: Visitor }, { regular: Visitor }>({
  regular: [
    ({ browser }, use) =>
      asVisitor(browser, async (visitor) => {
        await visitor.app.page.goto(visitor.host.url);
        await visitor.app.settled();
        await visitor.app.helpIsReady();
        await use(visitor);
      }),
    { scope: "worker", timeout: 240_000 },
  ],

  /** The page that the tests share, on the first sample. */
  app: async ({ regular: { app, offences } }, use) => {
    await app.page.setViewportSize(VIEWPORT);
    await app.tab("Problems").click();
    await app.open("Thermostat");
    // No test finds the works of another.
    await app.page.evaluate(() => {
      localStorage.clear();
      dispatchEvent(new Event("storage"));
    });
    await app.page.getByLabel("Speed").selectOption("10× speed");
    await app.settled();
    await use(app);
    expect(offences.splice(0)).toEqual([]);
  },

  /** A browser that has not been to the page yet. */
  newcomer: ({ browser }, use) =>
    asVisitor(browser, async (visitor) => {
      await use(visitor);
      expect(visitor.offences).toEqual([]);
    }),
});
