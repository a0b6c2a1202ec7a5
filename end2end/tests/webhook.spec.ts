import type { Page } from "@playwright/test";

import { create, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

function mode(namespace: string): string {
  return stored("default", `namespace/${namespace}`, String.raw`.metadata.labels.berth\.dev/webhook`);
}

/** The pool that the API server gives a pod made with kubectl. */
function poolOfNewPod(namespace: string): string {
  const spec = { containers: [{ name: "main", image: "busybox" }] };
  create({ apiVersion: "v1", kind: "Pod", metadata: { name: "probe", namespace }, spec });
  const pool = stored(namespace, "pod/probe", ".spec.nodeSelector.pool");
  kubectl("delete", "pod", "probe", "--namespace", namespace);
  return pool;
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });
    const visit = (page: Page, path: string) => (javaScriptEnabled ? open(page, path) : page.goto(path));
    const suffix = javaScriptEnabled ? "live" : "plain";

    test("the webhook is switched on the policy page, and what was typed stays", async ({ page }) => {
      const namespace = `webhook-${suffix}`;
      await createNamespace(page, namespace, { "controller.devfile.io/node-selector": '{"pool":"general"}' });
      await visit(page, `/ns/${namespace}/policy`);
      const webhook = region(page, "Webhook");
      await expect(webhook.getByRole("button", { pressed: true })).toHaveText("Off");
      await expect(webhook).toContainText("lets the object through unchanged (failurePolicy: Ignore)");
      await field(page, "Value").fill("unsaved");

      for (const [button, label, pool] of [["Enforce", "enforce", "general"], ["Warn", "warn", ""], ["Off", "", ""]] as const) {
        await press(webhook, button);
        await expect(webhook.getByRole("button", { pressed: true })).toHaveText(button);
        expect(mode(namespace)).toBe(label);
        await expect(() => { expect(poolOfNewPod(namespace)).toBe(pool); }).toPass();
      }
      await expect(field(page, "Value")).toHaveValue("unsaved");
      await expect(region(page, "Newer policy")).toBeHidden();
    });

    test("a Submariner's namespace is opted in where it is launched and on its page", async ({ page }) => {
      const namespace = `submariner-${suffix}`;
      const spec = { clusterID: "west", brokerK8sApiServer: "broker.example.com:6443", brokerK8sRemoteNamespace: "broker" };
      const manifest = JSON.stringify({ apiVersion: "submariner.io/v1alpha1", kind: "Submariner", spec });
      const optIn = async () => {
        await press(region(page, "Route agent"), "Opt the namespace in");
        await expect(region(page, "Route agent").getByText("opted in", { exact: true })).toBeVisible();
        expect(mode(namespace)).toBe("enforce");
      };
      await createNamespace(page, namespace);
      await visit(page, `/ns/${namespace}/launch?kind=yaml`);
      await field(page, "YAML or JSON").fill(manifest);
      if (!javaScriptEnabled) await press(page, "Update forecast");
      await optIn();
      await expect(field(page, "YAML or JSON")).toHaveValue(manifest);

      kubectl("label", "namespace", namespace, "berth.dev/webhook-");
      await press(page, "Launch");
      await expect(region(page, "Receipt")).toBeVisible();
      await optIn();
      kubectl("delete", "submariner", "submariner", "--namespace", namespace);
    });
  });
}
