import { get, kubectl, names, stored } from "../support/cluster";
import { expect, field, launched, open, press, region, test, withNamespace } from "../support/test";

const NAMESPACE = "proposed";

withNamespace(NAMESPACE);

test.afterAll(() => {
  kubectl("delete", "jobs", "--all", "--namespace", NAMESPACE, "--cascade=foreground");
});

test("the ticked proposals are published, and one that asks by claim gets its device", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/proposed-templates`);
  for (const box of await page.getByRole("checkbox").all()) await box.uncheck();
  for (const name of ["L40S 48 GB l40s", "L4 24 GB"]) await page.getByRole("checkbox", { name }).check();
  await press(page, "Publish");
  const card = page.getByRole("listitem", { name: "L40S 48 GB" });
  await expect(card).toContainText("4 of 4 free");
  expect(names("configmaps", NAMESPACE)).toEqual(["kube-root-ca.crt", "l4", "l40s"]);

  await card.getByRole("link", { name: "Launch on L40S 48 GB" }).click();
  await field(page, "Name").fill("claiming");
  await expect(region(page, "Verdict")).toContainText("fits");
  await press(page, "Launch");
  await launched(page, "Job claiming");
  const devices = "jsonpath={.items[*].status.allocation.devices.results[*].device}";
  await expect.poll(() => get(NAMESPACE, "resourceclaims", "--output", devices)).toEqual(["gpu-0"]);
  await open(page, `/ns/${NAMESPACE}/fleet`);
  await expect(card).toContainText("3 of 4 free");

  await open(page, `/ns/${NAMESPACE}/proposed-templates`);
  await expect(page.getByRole("checkbox", { name: "L40S 48 GB l40s" })).toBeDisabled();
});

test("CPU and memory follow the GPUs that one chooses", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/launch?kind=job&template=l4`);
  await field(page, "Name").fill("two");
  await field(page, "GPUs").fill("2");
  await expect(page.getByText("24 CPU · 96 GiB")).toBeVisible();
  await press(page, "Launch");
  await launched(page, "Job two");
  expect(stored(NAMESPACE, "job/two", ".spec.template.spec.containers[0].resources.limits.cpu")).toBe("24");
});
