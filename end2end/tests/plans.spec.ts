import type { Page } from "@playwright/test";

import { create, kubectl, stored } from "../support/cluster";
import { expect, field, launched, open, press, region, test, withNamespace } from "../support/test";

const NAMESPACE = "plans";

function job(name: string, image: string): object {
  const spec = { template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image }] } } };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name, namespace: NAMESPACE }, spec };
}

function imageOf(name: string): string {
  return stored(NAMESPACE, `job/${name}`, ".spec.template.spec.containers[0].image");
}

async function fillJobForm(page: Page, name: string): Promise<void> {
  await open(page, `/ns/${NAMESPACE}/launch?kind=job&template=notebook`);
  await field(page, "Name").first().fill(name);
  await field(page, "Image").fill("mine");
}

withNamespace(NAMESPACE);

test("a name that is changed after the review, before its preview returns, gets a review of its own", async ({ page }) => {
  for (const name of ["reviewed", "unseen"]) create(job(name, "theirs"));
  await fillJobForm(page, "reviewed");
  await press(page, "Launch");
  await expect(region(page, "Changes")).toContainText("Job reviewed");

  // Previews never return, and buttons do.
  await page.route("**/fn/preview_launch", () => undefined);
  await field(page, "Name").first().fill("unseen");
  await expect(region(page, "Changes")).toBeHidden();
  await press(page, "Launch");
  await expect(region(page, "Changes")).toContainText("Job unseen");
  expect([imageOf("reviewed"), imageOf("unseen")]).toEqual(["theirs", "theirs"]);

  await press(page, "Delete and replace");
  await launched(page, "Job unseen");
  expect([imageOf("reviewed"), imageOf("unseen")]).toEqual(["theirs", "mine"]);
});

test("the form of a finished Job says that nothing runs, and offers a new run", async ({ page }) => {
  await fillJobForm(page, "once");
  await press(page, "Launch");
  await expect(region(page, "Pod sets")).toContainText("1 of 1 running");
  const pod = `pod/${await region(page, "Pods").getByRole("link").innerText()}`;
  kubectl("patch", "-n", NAMESPACE, pod, "--subresource=status", "--type=merge", "-p", '{"status":{"phase":"Succeeded"}}');
  await expect(page.locator(".page-header")).toContainText("finished");
  await expect(page.getByRole("button", { name: "Scale" })).toHaveCount(0);

  await fillJobForm(page, "once");
  await press(page, "Launch");
  await expect(region(page, "Already run")).toContainText(/already finished.*Nothing was written/s);
  await page.getByRole("link", { name: "Run it again" }).click();
  await expect(field(page, "Name")).toHaveValue("once-2");
  await press(page, "Launch");
  await expect(region(page, "Pods")).toContainText("Running");
});

test("scaling down asks first, and Cancel leaves the count", async ({ page }) => {
  const template = { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "main", image: "web" }] } };
  const spec = { replicas: 3, selector: { matchLabels: { app: "web" } }, template };
  create({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: NAMESPACE }, spec });
  await open(page, `/ns/${NAMESPACE}/workloads/Deployment/web`);
  const card = region(page, "Pod sets");
  await expect(card).toContainText("3 of 3 running");
  const ask = async () => {
    await field(card, "Replicas").fill("1");
    await press(card, "Scale");
    await expect(region(page, "Changes")).toContainText("This stops 2 pods.");
    await expect(region(page, "Changes")).toBeInViewport();
  };

  await ask();
  await page.getByRole("link", { name: "Cancel" }).click();
  await expect(region(page, "Changes")).toBeHidden();
  await expect(field(card, "Replicas")).toHaveValue("3");

  await ask();
  await press(page, "Scale workload");
  await expect(card).toContainText("1 of 1 running");
});
