import { join } from "node:path";

import { chooseTemplate, expect, field, open, region, test } from "../support/test";

const FOLDER = join(import.meta.dirname, "../../docs/images");

test.use({ viewport: { width: 1360, height: 850 } });

test("screenshots", async ({ page }) => {
  await open(page, "/ns/team-vision/overview");
  await page.screenshot({ path: join(FOLDER, "overview.png") });

  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "/ns/team-vision/launch");
  await field(region(page, "Cluster"), "Name").fill("train");
  await chooseTemplate(region(page, "Worker group 1"), "a100");
  await field(page, "Replicas").fill("6");
  await expect(region(page, "Verdict")).toContainText("waits");
  await page.evaluate(() => { scrollTo(0, 0); });
  await page.screenshot({ path: join(FOLDER, "launch.png") });
});
