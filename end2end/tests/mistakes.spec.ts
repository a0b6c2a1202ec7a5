import { names } from "../support/cluster";
import { expect, field, open, press, region, test } from "../support/test";

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: javaScriptEnabled ? undefined : 400 });

    test("a template with mistakes keeps what was typed and is not written", async ({ page }) => {
      await (javaScriptEnabled ? open(page, "/ns/default/new-template") : page.goto("/ns/default/new-template"));
      const markup = '"><b>[two]</b> & </script>';
      await field(page, "Name").fill("mistaken");
      await field(page, "CPU cores").fill(markup);
      await page.getByRole("checkbox", { name: "spot=true:NoSchedule" }).check();
      await press(page, "Type a toleration");
      await field(page, "Toleration").fill("spot:Sometimes");
      await press(page, "Create template");

      await expect(page.getByRole("alert")).toContainText("Nothing was written");
      await expect(field(page, "CPU cores")).toHaveValue(markup);
      await expect(field(page, "CPU cores")).toHaveAttribute("aria-invalid", "true");
      await expect(field(page, "CPU cores")).toHaveAccessibleDescription(/Enter cores/);
      await expect(field(page, "Toleration")).toHaveAccessibleDescription(/"Sometimes" is not an effect/);
      await expect(field(page, "Name")).toHaveValue("mistaken");
      await expect(page.getByRole("checkbox", { name: "spot=true:NoSchedule" })).toBeChecked();
      expect(names("configmaps")).not.toContain("mistaken");
    });

    test("a launch with mistakes keeps what was typed and is not written", async ({ page }) => {
      await (javaScriptEnabled ? open(page, "/ns/default/launch") : page.goto("/ns/default/launch"));
      await field(region(page, "Cluster"), "Name").fill("mistaken");
      await page.getByRole("switch", { name: "Autoscaler" }).check();
      await field(page, "Replicas").fill("3");
      await field(page, "Scale up to").fill("2");
      await press(page, "Launch");

      await expect(page.getByRole("alert")).toContainText("Nothing was written");
      await expect(field(page, "Scale up to")).toHaveAccessibleDescription(/cannot be below the replicas/);
      await expect(field(page, "Scale up to")).toHaveValue("2");
      await expect(field(region(page, "Cluster"), "Name")).toHaveValue("mistaken");
      expect(names("rayclusters")).not.toContain("mistaken");
    });
  });
}

test.describe("an address that leads nowhere", () => {
  test.use({ expectedStatus: 404 });

  for (const path of ["/nowhere", "/ns/default/templates/missing", "/ns/missing/launch"]) {
    test(`${path} says so, with a next step`, async ({ page }) => {
      const response = await page.goto(path);
      expect(response?.status()).toBe(404);
      await expect(page.locator("body[data-live]")).toBeAttached();
      await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
      await expect(page.getByRole("link", { name: "Go to the start page" })).toBeVisible();
    });
  }
});
