import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser";

// Python takes seconds to start, so the tests take turns on one page. The limits only catch a hang.
export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 90_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions, actionTimeout: 90_000 },
});
