import { readFileSync } from "node:fs";

import { create, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, goTo, open, region, test } from "../support/test";

const NAME = "timed";
const TAINT = { key: "only", value: NAME, effect: "NoSchedule" };
/** The leader writes the ledger every five seconds or more. */
const WRITTEN = { timeout: 30_000 };

function job(name: string, activeDeadlineSeconds: number) {
  const containers = [{ name: "main", image: "busybox", resources: { limits: { cpu: "1", "nvidia.com/gpu": "2" } } }];
  const spec = { nodeSelector: { pool: NAME }, tolerations: [TAINT], restartPolicy: "Never", terminationGracePeriodSeconds: 0, containers };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name, namespace: NAME }, spec: { activeDeadlineSeconds, template: { spec } } };
}

// A node of this file's own, whose GPUs one Job holds for an hour.
test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage();
  await createNamespace(page, NAME);
  await page.close();
  const allocatable = { cpu: "8", memory: "32Gi", pods: "110", "nvidia.com/gpu": "2" };
  const labels = { pool: NAME, "kubernetes.io/os": "linux", "berth.dev/simulated": "true", "nvidia.com/gpu.product": "NVIDIA-H100-80GB-HBM3" };
  create({ apiVersion: "v1", kind: "Node", metadata: { name: NAME, labels }, spec: { taints: [TAINT] }, status: { allocatable, capacity: allocatable } });
  kubectl("patch", "node", NAME, "--patch", JSON.stringify({ spec: { taints: [TAINT] } }));
  create(job("holder", 3600));
  await expect.poll(() => stored(NAME, "job/holder", ".status.ready"), WRITTEN).toBe("1");
});

test.afterAll(() => {
  kubectl("delete", "jobs", "--all", "--namespace", NAME, "--cascade=foreground");
  kubectl("delete", "node", NAME);
  kubectl("delete", "namespace", NAME, "--wait=false");
});

test("a workload that waits has its start and its cost, before its launch and after", async ({ page }) => {
  const start = /It starts by .+ UTC at the latest, if nothing overtakes it\. It waits for the Job timed\/holder\./;
  await open(page, `/ns/${NAME}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(JSON.stringify(job("next", 7200)));
  await expect(region(page, "Verdict")).toContainText(start);
  await expect(region(page, "Verdict")).toContainText("$13.00 an hour, and at most $26.00 in all");

  create(job("next", 7200));
  await open(page, `/ns/${NAME}/workloads/Job/next`);
  await expect(region(page, "Start")).toContainText(start);
});

test("usage shows who holds the GPUs and what that costs, and exports it", async ({ page }) => {
  await open(page, `/ns/${NAME}/overview`);
  await goTo(page, "Usage");
  await expect(region(page, "Now").getByRole("row").filter({ hasText: NAME })).toContainText(/H100 80 GB.*\$13\.00/s);
  await expect(region(page, "Idle GPUs")).toContainText("is not known");
  await expect(region(page, "Ledger").getByRole("row").filter({ hasText: NAME })).toContainText("H100 80 GB", WRITTEN);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Export CSV" }).click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`"${NAME}","","H100 80 GB"`);
});

test("a start is told in the page", async ({ page }) => {
  await open(page, `/ns/${NAME}/notifications`);
  await expect(page.getByRole("row").filter({ hasText: `holder Job in ${NAME}` })).toContainText("started", WRITTEN);
});
