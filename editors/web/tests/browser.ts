import type { LaunchOptions } from "@playwright/test";

/** `CHROMIUM` names the program. Without it, Playwright looks for the one that `npx playwright install` fetches. */
export const launchOptions: LaunchOptions = { executablePath: process.env.CHROMIUM };
