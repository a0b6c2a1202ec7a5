import { execFileSync } from "node:child_process";

import { create, get } from "../support/cluster";
import { expect, field, open, press, region, test } from "../support/test";

const NAMESPACE = "tainted";
const NODE = "ray-test-worker2";

function kubectl(...args: string[]): void {
  execFileSync("kubectl", args);
}

test.beforeAll(() => {
  kubectl("taint", "nodes", "--all", "key1=value1:NoSchedule");
  kubectl("label", "node", NODE, "test-node-selector=test");
  create({ apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } });
});

test.afterAll(() => {
  kubectl("taint", "nodes", "--all", "key1-");
  kubectl("label", "node", NODE, "test-node-selector-");
});

const MANIFESTS = `
{apiVersion: batch/v1, kind: Job, metadata: {name: job},
 spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
 template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}}}
---
{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: ray}, spec: {
 headGroupSpec: {template: &pod {spec: {containers: [{name: ray, image: ray}]}}},
 workerGroupSpecs: [{groupName: workers, replicas: 1, template: *pod}]}}
`;

const WORKSPACE = `
{apiVersion: workspace.devfile.io/v1alpha2, kind: DevWorkspace, metadata: {name: dev}, spec: {started: true,
 template: {attributes: {controller.devfile.io/storage-type: async}, components: [{name: tools, container: {image: app}}]}}}
`;

test("a policy set in the browser takes every kind of workload to the team's node", async ({ page }) => {
  await expect.poll(async () => (await page.request.get(`/ns/${NAMESPACE}/fleet`)).status()).toBe(200);
  await open(page, `/ns/${NAMESPACE}/policy`);
  await field(page, "Label").fill("test-node-selector");
  await field(page, "Value").fill("test");
  await page.getByRole("checkbox", { name: "key1=value1:NoSchedule" }).check();
  await expect(region(page, "Nodes")).toContainText("1 gained");
  await press(page, "Save policy");
  await expect(page.getByText("Saved.")).toBeVisible();

  await open(page, `/ns/${NAMESPACE}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(MANIFESTS);
  await expect(region(page, "Verdict")).toHaveCount(3);
  await press(page, "Launch");
  const nodes = () => get(NAMESPACE, "pods", "--output", "jsonpath={.items[*].spec.nodeName}");
  await expect.poll(nodes).toEqual([NODE, NODE, NODE, NODE]);

  const reply = await page.request.post(`/api/v1/namespaces/${NAMESPACE}/forecasts`, { data: WORKSPACE });
  const podSets = ["workspace", "cleanup", "async-storage"].map((name) => ({ name, feasible: [NODE] }));
  expect(await reply.json()).toMatchObject({ verdict: "fits", podSets });
});
