import type { Locator, Page } from "@playwright/test";

import { annotationsOf, create, createRule, createTemplate, get, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

/** Counts the clicks that the browser sees, across pages. */
async function countClicks(page: Page): Promise<() => number> {
  let clicks = 0;
  await page.exposeFunction("noteClick", () => (clicks += 1));
  await page.addInitScript("addEventListener('pointerdown', () => noteClick(), true)");
  return () => clicks;
}

function link(within: Page | Locator, name: string): Locator {
  return within.getByRole("link", { name });
}

async function tabTo(page: Page, target: Locator, key = "Tab"): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 100; presses += 1) {
    if (await target.evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press(key);
  }
  throw new Error("Tab never reaches it.");
}

async function expectOnGpu(job: string): Promise<void> {
  const pods = (path: string) => get("default", "pods", "--selector", `job-name=${job}`, "--output", `jsonpath={.items[*].spec${path}}`);
  await expect.poll(() => pods(".nodeName").join()).toMatch(/^l4-spot-\d$/);
  expect(pods(".containers[0].resources.limits.nvidia\\.com/gpu")).toEqual(["1"]);
  kubectl("delete", "job", job, "--cascade=foreground");
}

test("a GPU job is launched in at most five clicks and one typed name", async ({ page }) => {
  const clicks = await countClicks(page);
  await open(page, "/");
  await link(page, "Launch here : l4-spot").click();
  await field(region(page, "Job"), "Name").click();
  await page.keyboard.press("Control+A");
  await page.keyboard.type("by-clicks");
  await press(page, "Launch");
  await expectOnGpu("by-clicks");
  expect(clicks()).toBe(3);
});

test("a GPU job is launched by keyboard alone", async ({ page }) => {
  const clicks = await countClicks(page);
  await open(page, "/");
  await tabTo(page, link(page, "Launch here : l4-spot"));
  await page.keyboard.press("Enter");
  await tabTo(page, field(region(page, "Job"), "Name"));
  await page.keyboard.type("by-keys");
  await tabTo(page, page.getByRole("button", { name: "Launch", exact: true }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expectOnGpu("by-keys");
  expect(clicks()).toBe(0);
});

test("the reason why a pod is pending is at most two clicks away", async ({ page }) => {
  const clicks = await countClicks(page);
  await open(page, "/");
  await expect(region(page, "Waiting for room")).toContainText(/finetune-1.*and 1 like it.*GPU/);
  await expect(region(page, "Too large for any node")).toContainText(/transcoder-1.*needs 24 CPU/);
  await link(region(page, "Not allowed on reserved nodes"), "labeler-1").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("labeler-1");
  await expect(page.getByRole("main")).toContainText("has the taint nvidia.com/gpu");
  expect(clicks()).toBe(1);
});

test("a team is given a pool, with the effect seen before saving", async ({ page }) => {
  const team = "overview-team";
  await createNamespace(page, team);
  await open(page, "/");
  await link(page, "Give to a team : l4-spot").click();
  await page.getByLabel("Find the team's namespace").fill(team);
  await link(page.getByRole("navigation", { name: "Teams" }), team).click();
  await expect(region(page, "Nodes")).toContainText(/Allows 4 of.*4 gained.*l4-spot-1.*lost/);
  await expect(link(region(page, "Giving a pool"), "reserve the taint")).toBeVisible();
  expect(annotationsOf(team)).toEqual({});

  await press(page, "Save policy");
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(annotationsOf(team)["controller.devfile.io/node-selector"]).toBe('{"pool":"l4-spot"}');
  expect(annotationsOf(team)["controller.devfile.io/pod-tolerations"]).toMatch(/nvidia.com\/gpu.*spot/);

  // Every GPU pool has the other taint, so the rule must not reserve that one.
  await link(region(page, "Giving a pool"), "reserve the taint").click();
  await press(page, "Create rule");
  await expect.poll(() => stored("default", `placementrule/${team}-nodes`, ".spec.reservedTaints[*].key")).toBe("spot");
  kubectl("delete", "placementrule", `${team}-nodes`);
});

test("broken templates and rules appear by themselves and lead to their editors", async ({ page }) => {
  const namespace = "overview-broken";
  await createNamespace(page, namespace);
  await open(page, `/ns/${namespace}/overview`);
  createTemplate(namespace, "garbled", { cpu: "many" });
  createTemplate(namespace, "homeless", { node_selector: '{"pool":"gone"}' });
  const namespaceSelector = { matchLabels: { overview: "none" } };
  // The schema lets a prefix pass that is too long for Kubernetes.
  createRule("overview-bad", { namespaceSelector, updates: { annotations: { [`${"a".repeat(254)}/x`]: "x" } } });

  await expect(region(page, "Malformed rules")).toContainText("overview-bad");
  await expect(region(page, "Templates that fit nowhere")).toContainText(/homeless.*none has pool=gone/);
  await link(region(page, "Broken templates"), "garbled").click();
  await expect(page).toHaveURL(`/ns/${namespace}/templates/garbled/edit`);
  kubectl("delete", "placementrule", "overview-bad");
  kubectl("delete", "configmap", "garbled", "homeless", "--namespace", namespace);
});

test("a job that a check rejected leads to its queue", async ({ page }) => {
  const namespace = "team-research";
  const containers = [{ name: "main", image: "busybox", resources: { requests: { cpu: "1" } } }];
  const template = { metadata: { labels: { "cost-center": "other" } }, spec: { restartPolicy: "Never", containers } };
  const metadata = { name: "overspent", namespace, labels: { "kueue.x-k8s.io/queue-name": "research" } };
  create({ apiVersion: "batch/v1", kind: "Job", metadata, spec: { suspend: true, template } });

  await open(page, "/");
  await expect(region(page, "Refused by a check")).toContainText(/overspent.*research-budget.*cost-center/);
  await link(region(page, "Refused by a check"), "overspent").click();
  await expect(page).toHaveURL(`/ns/${namespace}/queues`);
  kubectl("delete", "job", "overspent", "--namespace", namespace, "--cascade=foreground");
});

test("a what-if follows what is typed, and lives in the address", async ({ page }) => {
  await open(page, "/");
  await link(page, "What if : high-memory").click();
  await expect(region(page, "Would have no place")).toContainText(/feature-store-1.*none has pool=high-memory/);

  await field(page, "Remove").fill("high-memory-9");
  await expect(field(page, "Remove")).toHaveAccessibleDescription("No node is named high-memory-9.");
  await field(page, "Remove").fill("");
  await field(page, "Cordon").fill("high-memory-1");
  await field(page, "Add nodes like").fill("a100-1");
  await field(page, "How many to add").fill("2");
  await expect(region(page, "Verdict")).toContainText("1 node cordoned and 2 nodes added");
  await page.reload();
  await expect(region(page, "Would be lost")).toContainText(/feature-store-1.*until its node is drained/);
  await expect(region(page, "Pending, and would fit")).toContainText(/2 pods.*finetune-1/);
  expect(stored("default", "node/high-memory-1", ".spec.unschedulable")).toBe("");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a GPU job is launched from the overview", async ({ page }) => {
    await page.goto("/");
    await link(page, "Launch here : l4-spot").click();
    await field(region(page, "Job"), "Name").fill("by-forms");
    await press(page, "Launch");
    await expectOnGpu("by-forms");
  });

  test("a what-if is asked with its button", async ({ page }) => {
    await page.goto("/ns/default/what-if");
    await field(page, "Cordon").fill("pool=high-memory");
    await press(page, "Show what would happen");
    await expect(region(page, "Would have no place")).toContainText(/feature-store-1.*is cordoned/);
  });
});
