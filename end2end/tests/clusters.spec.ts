import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";

import type { Page } from "@playwright/test";

import { startSandbox } from "../support/sandbox";
import { expect, field, open, press, region, test } from "../support/test";

let sandbox: Awaited<ReturnType<typeof startSandbox>>;

test.beforeAll(async () => {
  test.setTimeout(180_000);
  sandbox = await startSandbox("--clusters", "2");
});

test.afterAll(() => sandbox.stop());

function kubectl(cluster: "sandbox" | "training", args: string, input = ""): string {
  const kubeconfig = cluster === "sandbox" ? sandbox.kubeconfig : join(dirname(sandbox.kubeconfig), cluster, "kubeconfig");
  return execFileSync("kubectl", ["--kubeconfig", kubeconfig, ...args.split(" ")], { input, encoding: "utf8" });
}

async function launch(page: Page, name: string, spec: object, why: string): Promise<void> {
  const pod = { restartPolicy: "Never", containers: [{ name: "main", image: "busybox" }], ...spec };
  await open(page, `${sandbox.url}/ns/default/launch?kind=yaml&cluster=all`);
  await field(page, "YAML or JSON").fill(JSON.stringify({ apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec: { template: { spec: pod } } }));
  await expect(region(page, "Clusters")).toContainText(why, { timeout: 15_000 });
  await press(page, "Launch");
  await expect(page).toHaveURL(new RegExp(`${name}.*cluster=training`));
  expect(kubectl("training", "get jobs --output name")).toContain(name);
}

test("a launch goes to the cluster with room", async ({ page }) => {
  const containers = [{ name: "main", image: "busybox", resources: { limits: { "nvidia.com/gpu": "4" } } }];
  await launch(page, "roomy", { containers, nodeSelector: { pool: "a100" }, tolerations: [{ key: "nvidia.com/gpu", operator: "Exists" }] }, "would wait");

  await open(page, `${sandbox.url}/ns/default/workloads?cluster=all`);
  await expect(page.getByRole("row").filter({ hasText: "roomy" })).toContainText("training");
});

test("a launch goes to the cluster that has its volume", async ({ page }) => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  kubectl("training", "create --filename -", JSON.stringify({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" }, spec }));
  await launch(page, "reader", { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] }, "It lacks the volume data");
});

test("a launch goes around a cluster that is paused", async ({ page }) => {
  // The first cluster starts first.
  const apiServer = Number(execFileSync("pgrep", ["--oldest", "--parent", String(sandbox.pid), "kube-apiserver"], { encoding: "utf8" }));
  expect(apiServer).toBeGreaterThan(1);
  process.kill(apiServer, "SIGSTOP");
  try {
    await launch(page, "meanwhile", {}, "last heard from it");
  } finally {
    process.kill(apiServer, "SIGCONT");
  }
  expect(kubectl("sandbox", "get jobs --output name")).toBe("");
});
