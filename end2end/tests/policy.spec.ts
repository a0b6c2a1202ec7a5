import type { Page } from "@playwright/test";

import { annotationsOf, create, createTemplate } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

const SELECTOR = "controller.devfile.io/node-selector";
const TOLERATIONS = "controller.devfile.io/pod-tolerations";
const HOSTNAME = "kubernetes.io/hostname";
const [NODE, OTHER_NODE] = ["ray-test-worker2", "general-1"];

async function select(page: Page, label: string, value: string): Promise<void> {
  await field(page, "Label").fill(label);
  await field(page, "Value").fill(value);
}

test("a broken annotation is found on the overview and repaired", async ({ page }) => {
  const tolerations = '[ {"key": "spot", "operator": "Exists"} ]';
  await createNamespace(page, "policy-broken", { [SELECTOR]: `{\n  "${HOSTNAME}": "${NODE}",\n}`, [TOLERATIONS]: tolerations });

  await open(page, "/ns/default/overview");
  await region(page, "Broken namespaces").getByRole("link", { name: "policy-broken" }).click();
  await expect(region(page, "Malformed policy")).toContainText("Line 3, column 1: trailing comma");
  await expect(region(page, "Nodes")).toContainText("1 gained");
  await press(page, "Accept the repair");
  await expect(region(page, "Malformed policy")).toBeHidden();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(annotationsOf("policy-broken")).toEqual({ [SELECTOR]: `{"${HOSTNAME}":"${NODE}"}`, [TOLERATIONS]: tolerations });

  await open(page, "/ns/default/overview");
  await expect(region(page, "Broken namespaces").getByRole("link", { name: "policy-broken" })).toBeHidden();
});

test("a policy is previewed, saved and emptied", async ({ page }) => {
  const namespace = "policy-set";
  await createNamespace(page, namespace);
  createTemplate(namespace, "pinned", { node_selector: JSON.stringify({ [HOSTNAME]: OTHER_NODE }) });
  const spec = { nodeName: OTHER_NODE, containers: [{ name: "main", image: "busybox" }] };
  await expect(() => { create({ apiVersion: "v1", kind: "Pod", metadata: { name: "early", namespace }, spec }); }).toPass();

  await open(page, `/ns/${namespace}/policy`);
  await expect(region(page, "Nodes")).toContainText("No node is gained or lost.");
  await select(page, HOSTNAME, NODE);
  await expect(region(page, "Nodes")).toContainText(/Allows 1 of.*\d+ lost/);
  await expect(region(page, "Templates at risk")).toContainText(/pinned.*not usable here/);
  await expect(region(page, "Workloads out of place")).toContainText(`1 pod on ${OTHER_NODE}`);
  expect(annotationsOf(namespace)).toEqual({});

  await press(page, "Save policy");
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(annotationsOf(namespace)).toEqual({ [SELECTOR]: `{"${HOSTNAME}":"${NODE}"}` });

  await press(page, "Remove label 1");
  await press(page, "Save policy");
  await expect.poll(() => annotationsOf(namespace)).toEqual({});
});

test("a namespace that Helm owns gets the change to copy", async ({ page }) => {
  await createNamespace(page, "policy-owned", { "meta.helm.sh/release-name": "teams" });
  await open(page, "/ns/policy-owned/policy");
  await select(page, HOSTNAME, NODE);
  await expect(region(page, "Owner")).toContainText(new RegExp(`Helm owns this namespace.*${SELECTOR}.*${NODE}`, "s"));
  await expect(region(page, "Nodes")).toContainText("Allows 1 of");
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 409 });

    test("the second of two people to save keeps what was typed, and chooses", async ({ page }) => {
      const namespace = javaScriptEnabled ? "policy-live" : "policy-plain";
      await createNamespace(page, namespace);
      await (javaScriptEnabled ? open(page, `/ns/${namespace}/policy`) : page.goto(`/ns/${namespace}/policy`));
      await select(page, "pool", "mine");
      await page.request.put(`/api/v1/namespaces/${namespace}/policy`, { data: { nodeSelector: { pool: "theirs" } } });

      await press(page, "Save policy");
      await expect(page.getByRole("alert")).toContainText("changed by someone else");
      await expect(region(page, "Newer policy")).toContainText("pool=theirs");
      await expect(field(page, "Value")).toHaveValue("mine");
      expect(annotationsOf(namespace)).toEqual({ [SELECTOR]: '{"pool":"theirs"}' });

      await field(page, "Replace it with mine when I save").check();
      await press(page, "Save policy");
      await expect(page.getByText("Saved.")).toBeVisible();
      await expect(region(page, "Newer policy")).toBeHidden();
      expect(annotationsOf(namespace)).toEqual({ [SELECTOR]: '{"pool":"mine"}' });
    });
  });
}
