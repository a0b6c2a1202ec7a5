import type { Page } from "@playwright/test";

import { create, get, kubectl, stored } from "../support/cluster";
import { nodeWithLogs } from "../support/kubelet";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

const POLICY = "controller.devfile.io/node-selector";
const containers = [{ name: "main", image: "app", resources: { limits: { memory: "64Mi" } } }];

async function launch(page: Page, namespace: string, name: string, replicas: number): Promise<void> {
  const template = { metadata: { labels: { app: name } }, spec: { containers } };
  const spec = { replicas, selector: { matchLabels: { app: name } }, template };
  const data = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec };
  expect((await page.request.post(`/api/v1/namespaces/${namespace}/workloads`, { data })).status()).toBe(200);
}

async function tab(page: Page, name: string): Promise<void> {
  const link = page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
}

function nodesOf(namespace: string): string[] {
  return get(namespace, "pods", "--output", "jsonpath={.items[*].spec.nodeName}");
}

test.afterAll(() => {
  kubectl("delete", "namespace", "shop", "moving", "stuck", "crashing", "--ignore-not-found", "--wait=false");
});

test("a workload's page follows its pods, tells what placed them, and runs it again", async ({ page }) => {
  await createNamespace(page, "shop", { [POLICY]: '{"pool":"arm64"}' });
  await launch(page, "shop", "till", 2);
  await open(page, "/ns/shop/workloads");
  await page.getByRole("link", { name: "till", exact: true }).click();
  await expect(region(page, "Pods").getByRole("row", { name: /arm64-\d Running/ })).toHaveCount(2);

  await tab(page, "Placement");
  await expect(region(page, "Forecast and outcome")).toContainText("Room for 2 of 2 pods, in arm64");
  await expect(region(page, "Forecast and outcome")).toContainText("2 pods in arm64 as forecast");
  await expect(page.getByRole("row", { name: "pool=arm64" })).toContainText("namespace · shop");
  await tab(page, "Events");
  await expect(region(page, "Events")).toContainText("ScalingReplicaSet");
  await expect(region(page, "Events")).toContainText("Successfully assigned");
  await tab(page, "Logs");
  await expect(region(page, "Log")).toContainText("its node is simulated");

  await tab(page, "Pods");
  await field(page, "Replicas").fill("27");
  await press(page, "Scale");
  await expect(page.getByText("1 to 25 of 27")).toBeVisible();
  kubectl("scale", "--namespace", "shop", "deployment/till", "--replicas", "1");
  await expect(region(page, "Pods").getByRole("link")).toHaveCount(1);

  await tab(page, "Run again");
  await expect(field(page, "Name")).toHaveValue("till-2");
  await expect(region(page, "Verdict")).toContainText("The pod would start now");
  await field(page, "Name").fill("spare");
  await press(page, "Launch");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("spare");
  await expect(region(page, "Pods")).toContainText("Running");

  await page.getByText("Delete…").click();
  await press(page, "Delete workload");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Workloads");
  expect(get("shop", "deployments", "--output", "name")).toEqual(["deployment.apps/till"]);
});

test.describe("with changes to confirm", () => {
  test.use({ expectedStatus: 409 });

  test("what still runs on the old pool is re-applied after a diff, and leaves it", async ({ page }) => {
    await createNamespace(page, "moving", { [POLICY]: '{"pool":"arm64"}' });
    await launch(page, "moving", "ledger", 2);
    await expect.poll(() => nodesOf("moving").length).toBe(2);
    kubectl("annotate", "namespace", "moving", "--overwrite", `${POLICY}={"pool":"high-memory"}`);

    await open(page, "/ns/default/workloads-on");
    await page.getByRole("link", { name: "pool=arm64" }).click();
    await expect(region(page, "Workloads on these nodes")).toContainText("team-edge");
    await page.getByRole("link", { name: "Review Deployment ledger in moving" }).click();
    await expect(region(page, "Drift").getByRole("row", { name: "pool=arm64 pool=high-memory" })).toBeVisible();
    await expect(region(page, "Re-apply")).toContainText("Its pods restart, a few at a time. It has 2 pods now.");
    await press(page, "Re-apply…");
    await expect(region(page, "Changes")).toContainText(/\+ +pool: high-memory/);
    expect(stored("moving", "deployment/ledger", ".spec.template.spec.nodeSelector.pool")).toBe("arm64");

    await press(page, "Update");
    await expect(region(page, "Pods").getByRole("row", { name: "high-memory" })).toHaveCount(2);
    await tab(page, "What changed");
    await expect(page.getByRole("heading", { name: "It is up to date" })).toBeVisible();
    await open(page, "/ns/default/workloads-on?nodes=pool%3Darm64&namespace=moving");
    await expect(page.getByRole("heading", { name: "Nothing of yours runs there" })).toBeVisible();
  });
});

test("a pending pod that Berth did not launch says why, and what would help", async ({ page }) => {
  await createNamespace(page, "stuck");
  const spec = { template: { spec: { restartPolicy: "Never", nodeSelector: { pool: "genral" }, containers } } };
  create({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "typo", namespace: "stuck" }, spec });
  await open(page, "/ns/stuck/workloads");
  await expect(page.getByRole("row", { name: "Job typo" })).toContainText("pool=genral");
  await page.getByRole("link", { name: "See why: Job typo" }).click();
  await expect(region(page, "Why it waits")).toContainText("No node can take it");
  await expect(region(page, "What would help")).toContainText(/general.*then it fits/);
  await expect(region(page, "Nodes")).toContainText("pool=genral");
  await page.getByRole("link", { name: "Part of Job typo" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("typo");

  await open(page, "/ns/stuck/find?find=typo");
  await expect(page.getByRole("main").getByRole("link", { name: /^typo-\w+ Pod$/ })).toHaveAttribute("href", /\/pods\/typo-/);
});

test("a container that ran out of memory says so, and its logs are read from the kubelet as text", async ({ page }) => {
  const remove = await nodeWithLogs("with-kubelet", ({ pathname, searchParams }) => {
    const run = searchParams.has("previous") ? "previous" : "latest";
    return `${pathname} ${run} ${searchParams.get("tailLines") ?? ""}\n\u001b[31m<img src=x onerror=alert(1)>\u001b[0m\n`;
  });
  try {
    await createNamespace(page, "crashing");
    await expect.poll(() => stored("crashing", "serviceaccount/default", ".metadata.name")).toBe("default");
    const spec = { nodeName: "with-kubelet", containers: [...containers, { name: "proxy", image: "proxy" }] };
    create({ apiVersion: "v1", kind: "Pod", metadata: { name: "hungry", namespace: "crashing" }, spec });
    await open(page, "/ns/crashing/pods/hungry");
    await expect(page.getByRole("group", { name: "main" })).toContainText("Running");

    const failure = { state: { waiting: { reason: "CrashLoopBackOff" } }, lastState: { terminated: { exitCode: 137, reason: "OOMKilled" } } };
    const patch = Object.entries(failure).map(([key, value]) => ({ op: "add", path: `/status/containerStatuses/0/${key}`, value }));
    kubectl("patch", "--namespace", "crashing", "pod/hungry", "--subresource", "status", "--type", "json", "--patch", JSON.stringify(patch));
    await expect(page.getByRole("group", { name: "main" })).toContainText(/Keeps stopping.*Ran out of memory.*Its limit is 64Mi/s);

    await page.getByRole("link", { name: "Previous log" }).click();
    await expect(region(page, "Log")).toHaveText("/containerLogs/crashing/hungry/main previous 200 <img src=x onerror=alert(1)>");
    await field(page, "Container").selectOption("proxy");
    await field(page, "Last lines").selectOption("50");
    await field(page, "Find in the log").fill("hungry");
    await expect(region(page, "Log")).toHaveText("/containerLogs/crashing/hungry/proxy latest 50");

    await open(page, "/ns/crashing/workloads/Pod/hungry");
    await expect(region(page, "Pods")).toContainText("main: Keeps stopping. Last time: ran out of memory");
  } finally {
    remove();
  }
});
