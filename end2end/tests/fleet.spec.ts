import type { Page } from "@playwright/test";

import { create, createTemplate, get, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, goTo, open, region, test } from "../support/test";

const NAMESPACE = "fleet";
const POOL = "fleet-gpu";
const TAINT = { key: "only", value: POOL, effect: "NoSchedule" };
const PLACEMENT = { nodeSelector: { pool: POOL }, tolerations: [TAINT] };

function tile(page: Page, node: string) {
  return region(page, "Map").getByRole("link", { name: `${node}: ` });
}

function createPod(name: string, limits: object, spec: object): void {
  const containers = [{ name: "main", image: "busybox", resources: { limits } }];
  create({ apiVersion: "v1", kind: "Pod", metadata: { name, namespace: NAMESPACE }, spec: { ...PLACEMENT, containers, ...spec } });
}

// Two nodes of this file's own, whose taint keeps every other test's pods away. One has no CPU left beside its GPUs.
test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage();
  await createNamespace(page, NAMESPACE);
  await page.close();
  const allocatable = { cpu: "8", memory: "32Gi", pods: "110", "nvidia.com/gpu": "4" };
  for (const name of ["fleet-1", "fleet-2"]) {
    const metadata = { name, labels: { pool: POOL, rack: name, "kubernetes.io/os": "linux", "berth.dev/simulated": "true" } };
    create({ apiVersion: "v1", kind: "Node", metadata, spec: { taints: [TAINT] }, status: { allocatable, capacity: allocatable } });
    kubectl("patch", "node", name, "--patch", JSON.stringify({ spec: { taints: [TAINT] } }));
  }
  await expect.poll(() => stored(NAMESPACE, "serviceaccount/default", ".metadata.name")).toBe("default");
  createPod("hog", { cpu: "7" }, { nodeName: "fleet-1" });
  createPod("stuck", { cpu: "20" }, {});
});

test.afterAll(() => {
  kubectl("delete", "pods", "--all", "--namespace", NAMESPACE, "--force", "--grace-period", "0");
  kubectl("delete", "nodes", "--selector", `pool=${POOL}`);
  kubectl("delete", "namespace", NAMESPACE);
});

test("the map shows every node, and is coloured, grouped and searched through its address", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/templates`);
  await goTo(page, "Fleet");
  await expect(region(page, "Map").locator("a.tile")).toHaveCount(get("default", "nodes", "--output", "name").length);
  await expect(tile(page, "fleet-1")).toHaveAccessibleName("fleet-1: 1 of 8 CPU free");
  await expect(page.getByRole("listitem", { name: POOL })).toContainText("9 of 16 CPU free");
  await expect(region(page, "Pools that can grow")).toContainText("h100");

  await field(page, "Colour by").selectOption("gpu");
  await expect(tile(page, "fleet-1")).toHaveText("4");
  await field(page, "Group by").selectOption("rack");
  await page.getByRole("searchbox", { name: "Find by name" }).fill(`pool=${POOL}`);
  await expect(region(page, "Map").getByRole("listitem")).toHaveText([/^fleet-1/, /^fleet-2/]);
  await page.reload();
  await expect(region(page, "Map").locator("a.tile")).toHaveText(["4", "4"]);
  const link = page.getByRole("listitem", { name: "fleet-2" }).getByRole("link", { name: "What if removed" });
  await expect(link).toHaveAttribute("href", `/ns/${NAMESPACE}/what-if?remove=rack%3Dfleet-2`);

  await page.getByRole("link", { name: "Table", exact: true }).click();
  await expect(region(page, "Table").locator("tbody tr")).toHaveText([/fleet-1.*1 of 8 CPU/, /fleet-2.*8 of 8 CPU/]);
  await page.getByRole("searchbox", { name: "Find by name" }).fill("no-such-node");
  await expect(page.getByRole("heading", { name: "No node matches" })).toBeVisible();
});

test("a waiting pod is laid over the map, and a picked node says why not and follows the cluster", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/fleet`);
  await field(page, "Waiting pod").selectOption("stuck");
  await expect(region(page, "Overlay")).toContainText("No node can take stuck");
  await tile(page, "fleet-1").press("Enter");
  await expect(region(page, "Node")).toContainText("needs 20 CPU");
  await expect(region(page, "Node").getByRole("link", { name: "hog" })).toBeVisible();
  await expect(tile(page, "fleet-1")).toBeFocused();
  kubectl("cordon", "fleet-1");
  await expect(region(page, "Node")).toContainText("is cordoned");
  kubectl("uncordon", "fleet-1");
});

test("a namespace's reach is laid over the map, and an overlay that cannot be had leaves the map", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/fleet`);
  await field(page, "Namespace").selectOption("team-edge");
  await expect(region(page, "Map").getByRole("link", { name: ": allowed" })).toHaveCount(2);
  await expect(tile(page, "arm64-1")).toHaveAccessibleName("arm64-1: allowed");

  await open(page, `/ns/${NAMESPACE}/fleet?template=absent&node=absent`);
  await expect(page.getByRole("alert")).toContainText("Template absent in namespace fleet does not exist.");
  await expect(region(page, "Node")).toContainText("no node of this name");
  await expect(tile(page, "fleet-1")).toBeVisible();
});

test("a template turns unreached nodes into a cell and stranded GPUs, and the cell leads to its forecast", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/fleet`);
  await goTo(page, "Who can run where");
  await expect(region(page, "Unreached nodes")).toContainText("fleet-1");
  await expect(region(page, "Stranded GPUs")).not.toContainText("fleet-1");

  const placement = { node_selector: JSON.stringify(PLACEMENT.nodeSelector), tolerations: JSON.stringify([{ ...TAINT, operator: "Equal" }]) };
  createTemplate(NAMESPACE, "trainer", { cpu: "2", gpu: "1", ...placement });
  await expect(region(page, "Stranded GPUs")).toContainText("4 GPUs short of CPU: 1 CPU free");
  await expect(region(page, "Unreached nodes")).not.toContainText("fleet-1");
  await page.getByRole("searchbox", { name: "Find a namespace" }).fill("team-edge");
  await expect(page.getByRole("link", { name: "a100 in team-edge: not usable here" })).toBeVisible();
  await page.getByRole("searchbox", { name: "Find a namespace" }).fill(NAMESPACE);
  await page.getByRole("link", { name: "trainer in fleet: room for 4" }).click();

  await expect(tile(page, "fleet-1")).toHaveAccessibleName("fleet-1: full now");
  await field(page, "Pods").fill("6");
  await expect(region(page, "Overlay")).toContainText("4 of 6 pods of trainer would start now");
  await expect(tile(page, "fleet-2")).toHaveText("4");
  await field(page, "Pods").fill("many");
  await expect(field(page, "Pods")).toHaveAccessibleDescription("Give a number from 1 to 10000.");
  await expect(field(page, "Pods")).toHaveValue("many");
});

test("on the launch page a node gives its reasons by keyboard, and what was typed stays", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job&template=h100");
  await field(page, "Name").fill("kept");
  await expect(region(page, "Sources")).toContainText("0 + 1 new");
  const spot = region(page, "Where they land").getByRole("group", { name: "fleet-1" });
  await spot.locator("summary").press("Enter");
  await expect(spot.getByText(`has the taint only=${POOL}:NoSchedule`)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(spot.getByText("does not match pool=h100")).toBeHidden();
  await expect(field(page, "Name")).toHaveValue("kept");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the map takes an overlay and opens a node", async ({ page }) => {
    await page.goto("/ns/default/fleet");
    await field(page, "Template").selectOption("a100");
    await page.getByRole("button", { name: "Show", exact: true }).click();
    await tile(page, "fleet-2").click();
    await expect(region(page, "Node")).toContainText("does not match pool=a100");
  });
});
