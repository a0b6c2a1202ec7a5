import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./support/sandbox.ts",
  // The tests share one sandbox.
  workers: 1,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    // The global setup sets this, and workers read this file after it has run.
    baseURL: process.env.BERTH_URL,
    viewport: { width: 1440, height: 960 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
