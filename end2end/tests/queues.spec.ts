import type { Page } from "@playwright/test";

import { create, get, kubectl, stored } from "../support/cluster";
import { expect, field, goTo, open, press, region, test } from "../support/test";

const NAMESPACE = "team-research";
const LATER = "at start";

function job(name: string, cpu: number, { labels = {}, nodeSelector = {} } = {}): string {
  const containers = [{ name: "main", image: "busybox", resources: { requests: { cpu } } }];
  return JSON.stringify({
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, labels: { "kueue.x-k8s.io/queue-name": "research" } },
    spec: { template: { metadata: { labels }, spec: { restartPolicy: "Never", nodeSelector, containers } } },
  });
}

function answer(page: Page, question: string) {
  return region(page, "Queue").getByRole("group", { name: question });
}

test.afterEach(() => { kubectl("delete", "jobs", "--all", "--namespace", NAMESPACE); });

test("a queued job goes from submit through its check to running, with each added value's source", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/launch?kind=job`);
  await field(region(page, "Job"), "Name").fill("queued");
  await expect(page.locator("datalist#queues option")).toHaveAttribute("value", "research");
  await expect(field(page, "Kueue queue")).toHaveValue("research");
  await expect(answer(page, "Quota")).toContainText("fits");
  await expect(answer(page, "Node fit")).toContainText("fits");
  await expect(region(page, "Queue")).toContainText("Its quota is its queue's own.");
  await expect(region(page, "Queue")).toContainText(/general.*Admission checks: research-budget/);
  const source = (value: string) => region(page, "Sources").getByRole("row", { name: value });
  await expect(source("pool=general")).toContainText(`flavor · general ${LATER}`);
  await expect(source("cost-center=research")).toContainText(`rule · research-budget ${LATER}`);
  await expect(source("region=eu-west")).toContainText("rule · research-in-europe");
  await expect(source("region=eu-west")).not.toContainText(LATER);
  await expect(region(page, "Sources")).toContainText("added when Kueue starts the workload. Berth never writes it.");
  expect(await page.locator("#as-yaml").textContent()).not.toContain("cost-center");

  await press(page, "Launch");
  await expect(region(page, "Pod sets")).toContainText("1 of 1 running");
  await goTo(page, "Queues");
  await expect(page.getByText("Kueue is simulated")).toBeVisible();
  const queued = region(page, "Queue research").getByRole("group", { name: "Job queued" });
  await expect(queued).toContainText(/admitted.*Check research-budget ready/);
  await queued.getByText("What its flavors and checks added").click();
  await expect(queued.getByRole("row", { name: "pool=general" })).toContainText("flavor · general");
  await expect(queued.getByRole("row", { name: "cost-center=research" })).toContainText("rule · research-budget");
  await expect(queued.getByRole("row", { name: "example.com/budget" })).toContainText("rule · research-budget");
  await expect(page.getByRole("row", { name: /^general cpu/ })).toContainText(/CPU free\s*[1-9][\d.]* CPU in use/);
  const pods = ["pods", "--selector", "job-name=queued,cost-center=research"];
  expect(get(NAMESPACE, ...pods, "--output", "jsonpath={.items[*].spec.nodeSelector.pool}")).toEqual(["general"]);
});

test("a job waits for quota although nodes have room, and the page follows its admission", async ({ page }) => {
  const steady = { nodeSelector: { pool: "general" } };
  await open(page, `/ns/${NAMESPACE}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(job("first", 14, steady));
  await press(page, "Launch");
  await expect(region(page, "Pod sets")).toContainText("1 of 1 running");

  await open(page, `/ns/${NAMESPACE}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(job("second", 14, steady));
  await expect(answer(page, "Quota")).toContainText("waits");
  await expect(answer(page, "Node fit")).toContainText("fits");
  await expect(region(page, "Queue")).toContainText(/general has 10 CPU left.*l4-spot/);
  await press(page, "Launch and wait for room");
  await expect(region(page, "Receipt")).toBeVisible();

  await open(page, `/ns/${NAMESPACE}/overview`);
  await expect(region(page, "Waiting for quota")).toContainText(/second.*general has 10 CPU left/);
  await region(page, "Waiting for quota").getByRole("link", { name: "second" }).click();
  const second = page.getByRole("group", { name: "Job second" });
  await expect(second).toContainText("waits for quota");
  expect(stored(NAMESPACE, "job/second", ".spec.suspend")).toBe("true");
  kubectl("delete", "job", "first", "--namespace", NAMESPACE);
  await expect(second).toContainText(/admitted.*ready/);
});

test("a conflict that would fail a job at its start is shown before it is submitted", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(job("clash", 1, { labels: { "cost-center": "sales" } }));
  await expect(region(page, "Verdict")).toContainText(/cost-center is "sales" in the manifest and "research" in rule research-budget/);
  await expect(page.getByRole("button", { name: "Launch", exact: true })).toBeDisabled();
});

test("a job can be kept within one zone, and the fleet shows the room in each", async ({ page }) => {
  const [apiVersion, level] = ["kueue.x-k8s.io/v1beta2", "topology.kubernetes.io/zone"];
  const levels = [level, "kubernetes.io/hostname"].map((nodeLabel) => ({ nodeLabel }));
  const resources = [{ name: "cpu", nominalQuota: "999" }, { name: "memory", nominalQuota: "9Ti" }];
  const resourceGroups = [{ coveredResources: ["cpu", "memory"], flavors: [{ name: "close", resources }] }];
  const metadata = { name: "close" };
  create({ apiVersion, kind: "Topology", metadata, spec: { levels } });
  create({ apiVersion, kind: "ResourceFlavor", metadata, spec: { nodeLabels: { pool: "general" }, topologyName: "close" } });
  create({ apiVersion, kind: "ClusterQueue", metadata, spec: { namespaceSelector: {}, resourceGroups } });
  create({ apiVersion, kind: "LocalQueue", metadata: { ...metadata, namespace: NAMESPACE }, spec: { clusterQueue: "close" } });
  try {
    await open(page, `/ns/${NAMESPACE}/launch?kind=job`);
    await field(page, "Kueue queue").fill("close");
    await field(page, "Keep pods within one").fill(level);
    await expect(answer(page, "Quota")).toContainText("The queue close has quota for it now");
    await field(page, "Pods at a time").fill("99");
    await expect(region(page, "Verdict")).toContainText(/No zone has room for 99 pods; \S+ has room for \d+/);

    await open(page, `/ns/${NAMESPACE}/fleet`);
    await expect(region(page, "Room in each zone of close")).toContainText(/\d+ of \d+ CPU free/);
  } finally {
    kubectl("delete", "localqueue,clusterqueue,resourceflavor,topology", "close", "--namespace", NAMESPACE);
  }
});

test("a namespace without a queue says how to get one", async ({ page }) => {
  await open(page, "/ns/default/queues");
  await expect(page.getByRole("heading", { name: "No queue in this namespace" })).toBeVisible();
});
