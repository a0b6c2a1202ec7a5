import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { create, kubectl } from "../support/cluster";
import { freeOrigin, serveAt } from "../support/serve";
import { expect, field, open, press, region, rowOf, test } from "../support/test";

const [OURS, THEIRS] = ["look-a-team-with-quite-a-long-name-for-its-namespace", "look-other"];
const containers = [{ name: "main", image: "app", resources: { requests: { cpu: "250m" } } }];

let origin: string;
let stop: () => Promise<void>;

async function as(page: Page, account: string, path: string): Promise<void> {
  const token = execFileSync("kubectl", ["create", "token", account, "--namespace", OURS], { encoding: "utf8" });
  await page.setExtraHTTPHeaders({ Authorization: `Bearer ${token.trim()}` });
  await open(page, origin + path);
}

function job(namespace: string, name: string): object {
  const spec = { parallelism: 2, template: { spec: { restartPolicy: "Never", containers } } };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name, namespace }, spec };
}

function bind(account: string, role: string, namespace: string): void {
  kubectl("create", "rolebinding", `${account}-${role}`, "--namespace", namespace, "--clusterrole", role, "--serviceaccount", `${OURS}:${account}`);
}

test.beforeAll(async () => {
  kubectl("apply", "--filename", "../deploy/rbac");
  kubectl("create", "clusterrole", "look-jobs", "--verb", "create,patch,delete", "--resource", "jobs");
  for (const namespace of [OURS, THEIRS]) kubectl("create", "namespace", namespace);
  for (const account of ["user", "jobs-only", "newcomer"]) kubectl("create", "serviceaccount", account, "--namespace", OURS);
  for (const namespace of [OURS, THEIRS]) bind("user", "berth-user", namespace);
  for (const role of ["berth-viewer", "look-jobs"]) bind("jobs-only", role, OURS);
  origin = await freeOrigin();
  stop = await serveAt(origin, { BERTH_AUTH: "token" });
});

test.afterAll(async () => {
  await stop();
  kubectl("delete", "namespace", OURS, THEIRS, "--wait=false");
});

test("the table tells state, hardware, owner and age, for mine, my team's or all that I may see", async ({ page }) => {
  create(job(OURS, "by-kubectl"));
  create(job(THEIRS, "next-door"));
  await as(page, "user", `/ns/${OURS}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(JSON.stringify(job(THEIRS, "by-me")));
  await press(page, "Launch");
  await expect(region(page, "Receipt")).toBeVisible();

  await as(page, "user", `/ns/${OURS}/workloads`);
  const names = page.locator(".workloads a.target");
  await expect(names).toHaveText(["by-kubectl"]);
  await page.getByRole("link", { name: "Mine" }).click();
  await expect(names).toHaveText(["by-me"]);
  const cells = ["running", `by-me Job in ${THEIRS}`, "2 of 2 pods running", "0.5 CPU", /:user$/, "under 1 min", "Logs"];
  await expect(rowOf(page, "Job by-me").getByRole("cell")).toHaveText(cells);
  await page.getByRole("link", { name: "All teams" }).click();
  await expect(names).toHaveCount(3);
  await field(page, "Find a workload").fill(THEIRS);
  await expect(names).toHaveCount(2);
});

test("the navigation has only what a person may open", async ({ page }) => {
  const links = (name: string) => page.getByRole("navigation", { name }).getByRole("link");
  await as(page, "user", `/ns/${OURS}/fleet`);
  await expect(links("Pages")).toHaveText(["Overview", "Launch", "Workloads", "Capacity", "Usage", "Templates", "Placement", "History"]);
  await expect(links("Capacity")).toHaveText(["Fleet", "Queues", "Who can run where"]);
  await expect(page.getByText("Admin", { exact: true })).toHaveCount(0);

  await page.setExtraHTTPHeaders({});
  await open(page, "/ns/default/policy");
  await expect(links("Pages")).toHaveCount(9);
  await expect(links("Placement")).toHaveText(["Namespace policy", "Rules"]);
});

test("why not? names the right for the kind at hand", async ({ page }) => {
  const template = { metadata: { labels: { app: "web" } }, spec: { containers } };
  create({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: OURS }, spec: { selector: { matchLabels: { app: "web" } }, template } });
  create(job(OURS, "deletable"));
  await as(page, "jobs-only", `/ns/${OURS}/workloads/Job/deletable`);
  await expect(page.getByRole("button", { name: "Delete…" })).toBeEnabled();
  await as(page, "jobs-only", `/ns/${OURS}/workloads/Deployment/web`);
  await expect(page.getByRole("button", { name: "Delete…" })).toBeDisabled();
  await expect(page.getByRole("note")).toContainText([/delete deployments/, /patch deployments/]);
});

test.describe(() => {
  test.use({ expectedStatus: 403 });

  test("someone with no namespace is told what to ask for", async ({ page }) => {
    await as(page, "newcomer", "/");
    await expect(page.getByRole("main")).toContainText(/You have no namespace yet.*kubectl create rolebinding.*berth-user.*:newcomer/s);
    await expect(page.getByRole("navigation", { name: "Pages" }).getByRole("link")).toHaveText(["Overview"]);
  });
});

test("at 400 px every entry, the namespace's whole name and the verdict are in reach", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  await open(page, `/ns/${OURS}/launch?kind=job`);
  for (const link of await page.getByRole("navigation", { name: "Pages" }).getByRole("link").all()) {
    await expect(link).toBeInViewport({ ratio: 1 });
  }
  const name = page.locator(".sidebar .menu > summary").getByText(OURS);
  expect(await name.evaluate((span) => span.scrollWidth <= span.clientWidth)).toBe(true);
  await field(page, "Pods at a time").fill("3");
  await expect(page.getByRole("link", { name: /All 3 pods would start now/ })).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(async () => (await document.fonts.load("13px Inter")).length)).toBe(1);
});

test("a reading page is usable while the browser half has yet to load", async ({ page }) => {
  await page.route("**/*.wasm", () => undefined);
  await page.goto("/ns/default/templates", { waitUntil: "domcontentloaded" });
  await field(page, "Find a template").fill("a100");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: "a100" }).first().click();
  await expect(region(page, "Used by")).toBeVisible();
  await expect(page.locator("body[data-live]")).toHaveCount(0);
});
