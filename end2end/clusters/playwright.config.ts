import { defineConfig } from "@playwright/test";

import tests from "../playwright.config";

/** Tests on copies of the clusters in $BERTH_SHARED/clusters. Each starts its own sandbox. */
export default defineConfig({ ...tests, testDir: ".", globalSetup: undefined, timeout: 180_000 });
