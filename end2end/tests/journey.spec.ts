import { names, nodesOf } from "../support/cluster";
import { chooseTemplate, expect, field, goTo, launched, open, press, region, rowOf, test } from "../support/test";

const NODE = "ray-test-worker2";

test("a Ray cluster lands on the node that its template selects, as forecast", async ({ page }) => {
  await open(page, "/");
  await expect(page).toHaveURL("/ns/default/overview");
  await expect(page.getByText("simulated nodes")).toBeVisible();

  await test.step("create the template", async () => {
    await goTo(page, "Templates");
    await page.getByRole("link", { name: "New template" }).click();
    await field(page, "Name").fill("default-template");
    await field(page, "Memory in GiB").fill("2");
    await field(page, "Label").fill("kubernetes.io/hostname");
    await field(page, "Value").pressSequentially(NODE);
    await expect(region(page, "Matching nodes")).toContainText(/Matches 1 of \d+ nodes/);
    await expect(region(page, "Matching nodes")).toContainText(NODE);
    await press(page, "Create template");
    await expect(page.getByRole("row", { name: "default-template" })).toContainText(`kubernetes.io/hostname=${NODE}`);
  });

  await test.step("see the forecast", async () => {
    await goTo(page, "Launch");
    await field(region(page, "Cluster"), "Name").fill("test-cluster");
    await chooseTemplate(region(page, "Head"), "default-template");
    await chooseTemplate(region(page, "Worker group 1"), "default-template");
    for (const podSet of ["head", "workers"]) {
      await press(region(page, "Where they land"), podSet);
      await expect(page.getByRole("img", { name: `${NODE}: pods land here` })).toHaveText("1");
      await expect(page.getByRole("row", { name: `hostname=${NODE}` })).toContainText("template · default-template");
      await expect(page.getByRole("row", { name: "RAY_CLUSTER_NAME" }).first()).toBeVisible();
    }
    await expect(region(page, "Verdict")).toContainText("fits");
    await page.getByRole("heading", { name: "YAML" }).click();
    await expect(page.locator("#as-yaml")).toContainText("name: test-cluster");
    expect(names("rayclusters")).not.toContain("test-cluster");
  });

  const workload = page.getByRole("main");
  await test.step("launch", async () => {
    await press(page, "Launch");
    await launched(page, "RayCluster test-cluster");
    await expect(region(page, "Pods").getByRole("cell", { name: NODE })).toHaveCount(2);
    expect(nodesOf("test-cluster")).toEqual([NODE, NODE]);
  });

  await test.step("scale, typing through a refresh", async () => {
    await field(workload, "Replicas").fill("2");
    await page.waitForResponse("**/workloads/**");
    await expect(field(workload, "Replicas")).toBeFocused();
    await press(workload, "Scale");
    await expect(workload).toContainText("2 of 2 running");
    expect(nodesOf("test-cluster")).toEqual([NODE, NODE, NODE]);
  });

  await test.step("delete", async () => {
    await workload.getByText("Delete…").click();
    await press(page, "Delete workload");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Workloads");
    await expect(rowOf(page, "RayCluster test-cluster")).toBeHidden();
    expect(names("rayclusters")).not.toContain("test-cluster");

    await goTo(page, "Templates");
    await page.getByRole("link", { name: "default-template" }).click();
    await page.getByText("Delete…").click();
    await press(page, "Delete template");
    await expect(page.getByRole("link", { name: "small" })).toBeVisible();
    await expect(page.getByRole("link", { name: "default-template" })).toBeHidden();
    expect(names("configmaps")).not.toContain("default-template");
  });

  await test.step("read the history", async () => {
    await goTo(page, "History");
    await expect(page.getByRole("row", { name: /test-cluster|default-template/ })).toHaveText([
      /Delete \w+ default-template.*succeeded/,
      /Delete RayCluster test-cluster.*succeeded/,
      /Scale RayCluster test-cluster.*succeeded/,
      /Create RayCluster test-cluster.*succeeded/,
      /Create \w+ default-template.*succeeded/,
    ]);
  });
});
