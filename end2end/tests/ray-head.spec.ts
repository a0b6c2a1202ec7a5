import type { Page } from "@playwright/test";

import { createTemplate, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, launched, open, press, region, test } from "../support/test";

const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

async function applyFix(page: Page): Promise<void> {
  const verdict = region(page, "Verdict");
  await expect(verdict).toContainText("can land on spot capacity");
  await expect(verdict).toContainText("in a scale-down");
  await verdict.getByRole("button", { name: /Keep the head off spot/ }).click();
  await expect(verdict).not.toContainText("The head can land");
}

function expectGuarded(namespace: string, workload: string, spec: string): void {
  const head = stored(namespace, workload, `${spec}.headGroupSpec.template`);
  expect(head).toContain(`"${SAFE_TO_EVICT}":"false"`);
  expect(head).toContain('{"key":"capacity-type","operator":"NotIn","values":["spot"]}');
}

// These pods could land on any pool, and other tests count on the room there.
test.afterAll(() => {
  kubectl("delete", "rayclusters,rayjobs", "--all-namespaces", "--field-selector", "metadata.name=guarded");
});

test("one button keeps a pasted head off spot capacity and out of scale-downs", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=yaml");
  await expect(page.getByRole("switch", { name: "No spot capacity" })).toBeHidden();
  await field(page, "YAML or JSON").fill(`apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: guarded}
spec:
  headGroupSpec:
    template:
      spec:
        tolerations: [{key: spot, operator: Exists}, {key: nvidia.com/gpu, operator: Exists}]
        containers: [{name: ray, image: "rayproject/ray:2.46.0"}]
`);
  await applyFix(page);
  await expect(page.getByRole("switch", { name: "No spot capacity" })).toBeChecked();

  await press(page, "Launch");
  await launched(page, "RayCluster guarded");
  expectGuarded("default", "raycluster/guarded", ".spec");
});

test("the same button sets the switches of a Ray form, and keeps what was typed", async ({ page }) => {
  const tolerations = JSON.stringify(["spot", "nvidia.com/gpu"].map((key) => ({ key, operator: "Exists" })));
  await createNamespace(page, "tolerant", { "controller.devfile.io/pod-tolerations": tolerations });
  createTemplate("tolerant", "anywhere");
  await expect.poll(async () => (await page.request.get("/api/v1/namespaces/tolerant/templates/anywhere")).status()).toBe(200);
  await open(page, "/ns/tolerant/launch?kind=ray-job&template=anywhere");
  await field(region(page, "Ray job"), "Name").fill("guarded");
  await field(page, "Entrypoint").fill("python main.py");
  await applyFix(page);
  await expect(region(page, "Head").getByRole("switch", { checked: true })).toHaveCount(2);

  await press(page, "Launch");
  await launched(page, "RayJob guarded");
  expectGuarded("tolerant", "rayjob/guarded", ".spec.rayClusterSpec");
});
