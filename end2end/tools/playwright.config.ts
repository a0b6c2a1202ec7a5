import { defineConfig } from "@playwright/test";

import tests from "../playwright.config";

/** Programs that drive a browser and are no tests. With BERTH_URL they use that server, and otherwise a sandbox. */
export default defineConfig({
  ...tests,
  testDir: ".",
  testMatch: "*.tool.ts",
  globalSetup: process.env.BERTH_URL ? undefined : "../support/sandbox.ts",
  reporter: "null",
});
