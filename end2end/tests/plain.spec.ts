import { names, nodesOf } from "../support/cluster";
import { chooseTemplate, expect, field, goTo, press, region, test } from "../support/test";

const NODE = "ray-test-worker2";

test.use({ javaScriptEnabled: false, expectedStatus: /400|409/ });

test("without JavaScript a cluster can be forecast, launched, scaled and deleted", async ({ page }) => {
  await page.goto("/ns/default/new-template");
  await field(page, "Name").fill("plain-template");
  await field(page, "Label").fill("kubernetes.io/hostname");
  await field(page, "Value").fill(NODE);
  await press(page, "Update preview");
  await expect(region(page, "Matching nodes")).toContainText("Matches 1 of");
  await press(page, "Create template");

  await goTo(page, "Launch");
  await field(region(page, "Cluster"), "Name").fill("plain-cluster");
  await chooseTemplate(region(page, "Head"), "plain-template");
  await press(page, "Add worker group");
  await press(page, "Remove worker group 1");
  await press(page, "Update forecast");
  await expect(field(region(page, "Worker group 1"), "Name")).toHaveValue("workers-2");
  await expect(page.getByRole("img", { name: `${NODE}: pods land here` })).toHaveCount(1);
  await press(region(page, "Where they land"), "head");
  await expect(region(page, "Sources")).toContainText("head");
  await press(page, "Launch");
  await expect.poll(() => nodesOf("plain-cluster")).toEqual([NODE, NODE]);

  const workload = page.getByRole("main");
  await field(workload, "Replicas").fill("many");
  await press(workload, "Scale");
  await expect(field(workload, "Replicas")).toHaveValue("many");
  await expect(field(workload, "Replicas")).toHaveAccessibleDescription(/whole number/);
  await field(workload, "Replicas").fill("2");
  await press(workload, "Scale");
  await expect.poll(() => nodesOf("plain-cluster")).toEqual([NODE, NODE, NODE]);

  await workload.getByText("Delete…").click();
  await press(page, "Delete workload");
  await expect.poll(() => names("rayclusters")).not.toContain("plain-cluster");

  await page.goto("/ns/default/templates/plain-template");
  await page.getByText("Delete…").click();
  await press(page, "Delete template");
  await expect(page).toHaveURL("/ns/default/templates");
  expect(names("configmaps")).not.toContain("plain-template");
});
