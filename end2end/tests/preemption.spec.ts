import type { Page } from "@playwright/test";

import { create, get, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

const NAME = "contested";
const NODES = ["contested-1", "contested-2"];
const TAINT = { key: "only", value: NAME, effect: "NoSchedule" };

function pod(name: string, cpu: string, spec: object) {
  const containers = [{ name: "main", image: "busybox", resources: { limits: { cpu } } }];
  const placement = { nodeSelector: { pool: NAME }, tolerations: [TAINT], terminationGracePeriodSeconds: 0 };
  return { apiVersion: "v1", kind: "Pod", metadata: { name, namespace: NAME }, spec: { ...placement, containers, ...spec } };
}

async function paste(page: Page, manifest: object): Promise<void> {
  await open(page, `/ns/${NAME}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(JSON.stringify(manifest));
}

// Two equal nodes of this file's own, whose taint keeps every other test's pods away.
test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage();
  await createNamespace(page, NAME);
  await page.close();
  const allocatable = { cpu: "8", memory: "32Gi", pods: "110" };
  for (const name of NODES) {
    const metadata = { name, labels: { pool: NAME, "kubernetes.io/os": "linux", "berth.dev/simulated": "true" } };
    create({ apiVersion: "v1", kind: "Node", metadata, spec: { taints: [TAINT] }, status: { allocatable, capacity: allocatable } });
    kubectl("patch", "node", name, "--patch", JSON.stringify({ spec: { taints: [TAINT] } }));
  }
  kubectl("create", "priorityclass", NAME, "--value", "1000");
  await expect.poll(() => stored(NAME, "serviceaccount/default", ".metadata.name")).toBe("default");
  for (const nodeName of NODES) create(pod(`on-${nodeName}`, "6", { nodeName }));
});

test.afterAll(() => {
  kubectl("delete", "pods", "--all", "--namespace", NAME, "--force", "--grace-period", "0");
  kubectl("delete", "nodes", ...NODES);
  kubectl("delete", "priorityclass", NAME);
  kubectl("delete", "namespace", NAME);
});

test("a tie is told as one of these, and the pools that the pod does not select are folded", async ({ page }) => {
  await paste(page, pod("tied", "1", {}));
  const map = region(page, "Where they land");
  await expect(map).toContainText("one of these 2 nodes: contested-1 and contested-2");
  await expect(map.getByRole("listitem", { name: "general" })).toBeHidden();
  await map.getByText(/^Not selected: \d+ nodes in /).click();
  await expect(map.getByRole("listitem", { name: "general" })).toContainText(`does not match pool=${NAME}`);
});

test("a launch that evicts names its victim, and asks first", async ({ page }) => {
  const placed = { priorityClassName: NAME, nodeSelector: { "kubernetes.io/hostname": "contested-2" } };
  kubectl("label", "node", "contested-2", "kubernetes.io/hostname=contested-2");
  await paste(page, pod("urgent", "6", placed));
  await expect(region(page, "Verdict")).toContainText(/preempts.*on-contested-2/s);
  await page.getByText("Launch…").click();
  const pods = () => get(NAME, "pods", "--output", "jsonpath={.items[*].metadata.name}");
  expect(pods()).toEqual(["on-contested-1", "on-contested-2"]);
  await press(page, "Launch and evict");
  await expect.poll(pods).toEqual(["on-contested-1", "urgent"]);
});
