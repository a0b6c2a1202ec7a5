import type { Page } from "@playwright/test";

import { create, createTemplate, get, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, goTo, launched, open, press, region, test } from "../support/test";

function spec(pool: string, path = ""): string {
  return stored("default", `declaredpool/${pool}`, `.spec${path}`);
}

function nodesOfPool(pool: string): string[] {
  return get("default", "nodes", "--selector", `pool=${pool}`, "--output", "jsonpath={.items[*].metadata.name}");
}

/** Its taint keeps it out of every other test's forecasts. */
function declare(name: string): void {
  const taints = [{ key: "only", value: name, effect: "NoSchedule" }];
  const pool = { labels: { pool: name }, taints, allocatable: { cpu: "8", memory: "32Gi", pods: "110" }, maxNodes: 3 };
  create({ apiVersion: "berth.dev/v1alpha1", kind: "DeclaredPool", metadata: { name }, spec: pool });
}

/** Three pods of four GPUs, which take two of the pool's nodes. */
function trainingJob(pool: string): string {
  const container = { name: "main", image: "busybox", resources: { limits: { "nvidia.com/gpu": 4 } } };
  const pod = { nodeSelector: { pool }, tolerations: [{ key: "nvidia.com/gpu", operator: "Exists" }], restartPolicy: "Never", containers: [container] };
  return JSON.stringify({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "train" }, spec: { parallelism: 3, template: { spec: pod } } });
}

function mapRow(page: Page, within: string, pool: string) {
  return region(page, within).getByRole("listitem").filter({ has: page.getByText(pool, { exact: true }) });
}

test("a job for the empty pool scales and lands on its new nodes, and a misspelt one is corrected", async ({ page }) => {
  const namespace = "pools-zero";
  await createNamespace(page, namespace);
  expect(nodesOfPool("h100")).toEqual([]);
  await open(page, `/ns/${namespace}/launch?kind=yaml`);
  await field(page, "YAML or JSON").fill(trainingJob("h10"));
  await expect(region(page, "Verdict")).toContainText("unschedulable");
  await expect(region(page, "Verdict").locator(".suggestion").first()).toContainText(/h100.*then it scales/);
  await expect(mapRow(page, "Where they land", "h100")).toContainText("would not grow");

  await field(page, "YAML or JSON").fill(trainingJob("h100"));
  await expect(region(page, "Verdict")).toContainText(/the pool h100 grows by about 2 nodes\s*scales/);
  await expect(region(page, "Where they land").getByRole("img", { name: "a new node of h100" })).toHaveCount(2);
  await press(page, "Launch");
  await launched(page, "Job train");

  const landed = () => get(namespace, "pods", "--output", "jsonpath={.items[*].spec.nodeName}");
  await expect.poll(() => landed().length, { timeout: 40_000 }).toBe(3);
  expect(nodesOfPool("h100")).toHaveLength(2);
  expect(new Set(landed())).toEqual(new Set(nodesOfPool("h100")));
  await goTo(page, "Pools");
  await expect(region(page, "Pool h100")).toContainText("2 of 4 nodes");
  kubectl("delete", "job", "train", "--namespace", namespace);
});

test("templates and policies are offered an empty pool, and count it as usable", async ({ page }) => {
  const namespace = "pools-offered";
  declare("dormant");
  await createNamespace(page, namespace);
  await open(page, `/ns/${namespace}/templates`);
  await page.getByText("From a node pool").click();
  await page.getByRole("link", { name: "dormant 0 nodes now, can grow" }).click();
  await expect(page.getByRole("checkbox", { name: "only=dormant:NoSchedule 0 nodes now, can grow" })).toBeChecked();
  await expect(region(page, "Matching nodes")).toContainText(/Matches 0 of \d+ nodes, and 1 pool that can grow/);
  await press(page, "Create template");
  await expect(page.getByRole("row", { name: "dormant" })).toContainText("a pool would grow");

  createTemplate(namespace, "untolerant", { node_selector: JSON.stringify({ pool: "dormant" }) });
  await open(page, `/ns/${namespace}/templates/untolerant`);
  await expect(page.getByRole("listitem").filter({ hasText: /^dormant would not grow/ })).toContainText("only=dormant");

  await goTo(page, "Namespace policy");
  await field(page, "Label").fill("pool");
  await field(page, "Value").fill("dormant");
  const atRisk = region(page, "Templates at risk").getByRole("row", { name: /^(dormant|untolerant)/ });
  await expect(atRisk).toHaveText([/^untolerant/]);
  await page.getByRole("checkbox", { name: "only=dormant:NoSchedule" }).check();
  await expect(region(page, "Nodes")).toContainText(/and 1 pool that can grow.*1 gainednew nodes of dormant/);
  await expect(atRisk).toHaveCount(0);
  kubectl("delete", "declaredpool", "dormant");
});

for (const javaScriptEnabled of [true, false]) {
  const visit = (page: Page, path: string) => (javaScriptEnabled ? open(page, path) : page.goto(path));

  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: /400|409/ });

    test("a pool is declared from a node, corrected, saved and deleted", async ({ page }) => {
      await visit(page, "/ns/default/pools");
      const declare = page.getByRole("link", { name: "Declare windows" });
      await declare.click();
      await expect(field(page, "Name")).toHaveValue("windows");
      await expect(field(page, "Maximum nodes")).toHaveValue("");
      await page.goBack();
      await expect(declare).toBeVisible();
      expect(spec("windows")).toBe("");
      await declare.click();

      await field(page, "Maximum nodes").fill("many");
      await press(page, "Add a taint");
      await field(page, "Taint").last().fill("fresh");
      await press(page, "Save pool");
      await expect(field(page, "Maximum nodes")).toHaveAccessibleDescription(/whole number/);
      await expect(field(page, "Taint").last()).toHaveAccessibleDescription(/a key and an effect/);
      await expect(field(page, "Taint").last()).toHaveValue("fresh");
      await field(page, "Maximum nodes").fill("7");
      await field(page, "Taint").last().fill("fresh:NoSchedule");
      await press(page, "Save pool");
      const pool = region(page, "Pool windows");
      await expect(pool).toContainText(/of 7 nodes.*fresh:NoSchedule/);
      await expect(declare).toBeHidden();
      expect(spec("windows", ".labels.pool")).toBe("windows");

      await pool.getByText("Delete…").click();
      await press(page, "Delete declaration");
      await expect(declare).toBeVisible();
      expect(spec("windows")).toBe("");
      const history = await page.request.get("/api/v1/cluster-history?kind=DeclaredPool&name=windows");
      const { items } = (await history.json()) as { items: { action: string }[] };
      expect(items.slice(0, 2).map(({ action }) => action)).toEqual(["delete", "create"]);
    });

    test("a pool is declared from scratch", async ({ page }) => {
      await visit(page, "/ns/default/new-pool");
      await field(page, "Name").fill("scratch");
      await field(page, "Maximum nodes").fill("0");
      await press(page, "Save pool");
      await expect(region(page, "Labels")).toContainText("Give a label");
      await expect(region(page, "Size of a node")).toContainText("Say how much cpu and memory");
      await field(page, "Amount").first().fill("4");
      await field(page, "Amount").last().fill("16");
      await field(page, "Label").fill("pool");
      await field(page, "Value").fill("scratch");
      await press(page, "Save pool");
      await expect(region(page, "Pool scratch")).toContainText("4 CPU · 16 GiB");
      kubectl("delete", "declaredpool", "scratch");
    });

    test.describe(() => {
      test.use({ expectedStatus: 409 });

      test("the second of two people to save a pool keeps what was typed, and chooses", async ({ page }) => {
        declare("raced");
        await visit(page, "/ns/default/pools/raced");
        await field(page, "Maximum nodes").fill("5");
        kubectl("patch", "declaredpool", "raced", "--type", "merge", "--patch", '{"spec":{"maxNodes":9}}');
        await press(page, "Save pool");
        await expect(page.getByRole("alert")).toContainText("changed by someone else");
        expect(spec("raced", ".maxNodes")).toBe("9");

        await field(page, "Replace it with mine when I save").check();
        await press(page, "Save pool");
        await expect(region(page, "Pool raced")).toContainText("0 of 5 nodes");
        kubectl("delete", "declaredpool", "raced");
      });
    });
  });
}

test("a pool is written through the API, and its deletion rolled back", async ({ request }) => {
  const path = "/api/v1/pools/by-api";
  const data = { labels: { pool: "by-api" }, allocatable: { cpu: "4", memory: "8Gi" }, maxNodes: 0 };
  const misspelt = await request.put(path, { data: { ...data, maxNode: 1 } });
  expect(await misspelt.json()).toMatchObject({ detail: [{ field: "maxNode" }] });
  await expect(await request.put(path, { data })).toBeOK();
  expect((await request.put(path, { data: { ...data, maxNodes: 1 }, headers: { "If-Match": '"old"' } })).status()).toBe(412);
  const { items } = (await (await request.get("/api/v1/pools")).json()) as { items: object[] };
  expect(items).toContainEqual(expect.objectContaining({ name: "by-api", source: "declared", nodes: 0 }));

  expect((await request.delete(path)).status()).toBe(204);
  const history = (await (await request.get("/api/v1/cluster-history?name=by-api")).json()) as { items: [{ id: number }] };
  await expect(await request.post(`/api/v1/cluster-history/${String(history.items[0].id)}/rollback`)).toBeOK();
  expect(JSON.parse(spec("by-api"))).toEqual(data);
  kubectl("delete", "declaredpool", "by-api");
});
