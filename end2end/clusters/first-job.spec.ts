import { readdirSync } from "node:fs";
import { join } from "node:path";

import type { Locator } from "@playwright/test";

import { get } from "../support/cluster";
import { startSandbox } from "../support/sandbox";
import { expect, field, launched, open, region, test } from "../support/test";

const MOST_CLICKS = 8;

const shared = process.env.BERTH_SHARED;
if (!shared) throw new Error("Set BERTH_SHARED, or run .ci/shared-checks.");
const folder = join(shared, "clusters");

for (const file of readdirSync(folder).filter((name) => name.endsWith(".yaml"))) {
  test(`on ${file}, an admin gets from no template to a running GPU job in a few clicks`, async ({ page }) => {
    const sandbox = await startSandbox("--from", join(folder, file));
    process.env.KUBECONFIG = sandbox.kubeconfig;
    let clicks = 0;
    const click = async (target: Locator) => {
      await expect(page.locator("html[data-busy]")).toHaveCount(0);
      await target.click();
      clicks += 1;
    };
    try {
      expect(get("default", "configmaps", "--all-namespaces", "--selector", "ray.io/config-type")).toEqual([]);
      await open(page, sandbox.url);
      await click(page.getByRole("link", { name: "Publish templates" }));
      await click(page.getByRole("button", { name: "Publish" }));

      const cards = page.getByRole("list", { name: "Accelerators" }).getByRole("listitem");
      await expect(cards.getByRole("link", { name: /^Launch on / }).first()).toBeVisible();
      await expect(cards.getByRole("link"), "each model has a template").toHaveCount(await cards.count());
      await click(cards.getByRole("link").first());
      const name = await field(page, "Name").inputValue();
      await expect(region(page, "Verdict")).toContainText("fits");
      await click(page.getByRole("button", { name: "Launch", exact: true }));
      await launched(page, `Job ${name}`);

      const path = "jsonpath={.items[*].status.phase} {.items[*].spec.containers[0].resources.limits.nvidia\\.com/gpu}";
      await expect.poll(() => get("default", "pods", "-A", "--selector", `job-name=${name}`, "--output", path)).toEqual(["Running", "1"]);
      expect(clicks).toBeLessThanOrEqual(MOST_CLICKS);
    } finally {
      await page.close();
      await sandbox.stop();
    }
  });
}
