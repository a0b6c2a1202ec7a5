import type { Page } from "@playwright/test";

import { createTemplate, kubectl, names, storedTemplate } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, rowOf, test } from "../support/test";

const ON_GENERAL = { node_selector: '{"pool":"general"}' };

async function follow(page: Page, name: string): Promise<void> {
  await page.getByRole("link", { name, exact: true }).click();
}

async function launchJob(page: Page, namespace: string, name: string, template: string): Promise<void> {
  const form = { kind: "job", name, image: "busybox", pods: "1", template, press: "submit" };
  await expect(await page.request.post(`/ns/${namespace}/launch`, { form })).toBeOK();
}

test("a template is created with more than KubeRay can say, and duplicated", async ({ page }) => {
  const namespace = "templates-new";
  await createNamespace(page, namespace);
  await open(page, `/ns/${namespace}/new-template`);
  await field(page, "Name").fill("rich");
  await field(page, "Display name").fill("Rich one");
  await field(page, "CPU cores").fill("500m");
  await field(page, "CPU cores: maximum").fill("250m");
  await field(page, "CPU cores: minimum").fill("100m");
  await expect(field(page, "CPU cores")).toHaveAccessibleDescription(/must be 100m to 250m/);
  await field(page, "CPU cores: maximum").fill("2");
  await field(page, "Memory in GiB: limit").fill("6");
  await expect(field(page, "Node affinity")).toBeHidden();
  await page.getByText("Node affinity, classes, claim and queue").click();
  await field(page, "Node affinity").fill("pool in (arm64, high-memory)");
  await expect(region(page, "Matching nodes")).toContainText("Matches 4 of");
  await expect(region(page, "Unseen by KubeRay")).toContainText("affinity");
  await press(page, "Create template");

  await follow(page, "Rich one");
  await expect(region(page, "Template")).toContainText(/0\.5 CPU.*pool in.*memory 6Gi.*cpu 100m to 2/);
  await follow(page, "Duplicate");
  await expect(field(page, "Node affinity")).toBeVisible();
  await field(page, "Name").fill("twin");
  await press(page, "Create template");
  await expect(page).toHaveURL(`/ns/${namespace}/templates`);
  for (const name of ["rich", "twin"]) {
    expect(storedTemplate(namespace, name)).toMatchObject({ name, cpu: "1", "berth.resources": '{"cpu":"500m"}' });
  }
});

test("a template made from a node pool reaches exactly that pool", async ({ page }) => {
  await open(page, "/ns/default/templates");
  await page.getByText("From a node pool").click();
  await page.getByRole("navigation", { name: "Node pools" }).getByRole("link", { name: "l4-spot" }).click();
  await expect(region(page, "Matching nodes")).toContainText("Matches 4 of");
  await expect(page.getByRole("checkbox", { name: "spot=true:NoSchedule" })).toBeChecked();
  await expect(field(page, "GPUs")).toHaveValue("1");
});

test("a broken template is listed beside the others, and repaired in the editor", async ({ page }) => {
  const namespace = "templates-broken";
  await createNamespace(page, namespace);
  createTemplate(namespace, "good");
  createTemplate(namespace, "bad", { cpu: "two" });
  await open(page, `/ns/${namespace}/templates`);
  await expect(page.getByRole("row", { name: /^good/ })).toContainText("room for");
  await follow(page, "bad");
  await follow(page, "Repair");
  await expect(field(page, "CPU cores")).toHaveValue("");
  await expect(region(page, "Broken template")).toContainText('cpu "two" is not a whole number');
  await field(page, "CPU cores").fill("2");
  await press(page, "Save template");
  await expect(region(page, "Template")).toContainText("2 CPU");
});

test("a template that Helm owns gets the change to copy", async ({ page }) => {
  const namespace = "templates-owned";
  await createNamespace(page, namespace);
  createTemplate(namespace, "charted", {}, { "meta.helm.sh/release-name": "teams" });
  await open(page, `/ns/${namespace}/templates/charted/edit`);
  await field(page, "CPU cores").fill("7");
  await expect(region(page, "Owner")).toContainText(/Helm owns this template.*cpu: .7./s);
  await expect(page.getByRole("button", { name: "Save anyway" })).toBeVisible();
});

test("a namespace's own template wins over the catalog's, unless that is locked", async ({ page }) => {
  const namespace = "templates-catalog";
  await createNamespace(page, namespace);
  await open(page, `/ns/${namespace}/templates/notebook`);
  await expect(region(page, "Template")).toContainText("It is read-only here");
  await expect(page.getByRole("link", { name: "Edit", exact: true })).toBeHidden();

  createTemplate(namespace, "notebook");
  createTemplate(namespace, "arm-build");
  await open(page, `/ns/${namespace}/templates`);
  await expect(page.getByRole("row", { name: /^notebook/ })).toContainText("overrides the catalog");
  await expect(page.getByRole("row", { name: /^arm-build/ })).toContainText("overridden");
  await open(page, `/ns/${namespace}/launch?kind=job`);
  await expect(page.getByRole("radiogroup", { name: "Template" }).locator("label:not([id*='=gpu:'])")).toHaveText([/arm-build.*8 CPU/, /notebook.*1 CPU/]);

  await open(page, "/ns/berth-catalog/templates/arm-build/edit");
  await expect(page.getByRole("switch", { name: "Locked" })).toBeChecked();
});

test("an edit in the catalog names who gains it, loses it, conflicts with it or is overridden, and its users", async ({ page }) => {
  const members = { gains: "new", loses: "old", conflicts: "new", owns: "new" };
  for (const [name, tier] of Object.entries(members)) {
    await createNamespace(page, `audience-${name}`, name === "conflicts" ? { "controller.devfile.io/node-selector": '{"pool":"arm64"}' } : {});
    kubectl("label", "namespace", `audience-${name}`, `audience=${tier}`);
  }
  createTemplate("berth-catalog", "shared", { ...ON_GENERAL, "berth.offered-to": "audience=old" });
  createTemplate("audience-owns", "shared");
  await expect.poll(async () => (await page.request.get("/ns/audience-loses/templates/shared")).status()).toBe(200);
  await launchJob(page, "audience-loses", "user", "shared");

  await open(page, "/ns/berth-catalog/templates/shared/edit");
  await expect(region(page, "Other namespaces")).toContainText("None gains it");
  await field(page, "Offered to").fill("audience=new");
  await page.getByRole("switch", { name: "Locked" }).check();
  await expect(region(page, "Other namespaces").locator(".row")).toHaveText([
    /^2 would get it\s*audience-conflicts\s*audience-gains\s*$/,
    /^1 would lose it\s*audience-loses\s*$/,
    /^1 cannot use it.*audience-conflicts\s*$/,
    /^1 would get it in place of their own\s*audience-owns\s*$/,
  ]);
  await press(page, "Save template");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("shared");
  await expect(region(page, "Used by")).toContainText("Job user in audience-loses");
  kubectl("delete", "configmap", "shared", "--namespace", "berth-catalog");
  kubectl("delete", "namespace", "--selector", "audience", "--wait=false");
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 409 });
    const visit = (page: Page, path: string) => (javaScriptEnabled ? open(page, path) : page.goto(path));

    /** A namespace of the test's own, with the template `base`. */
    async function prepare(page: Page, purpose: string): Promise<{ namespace: string; path: string }> {
      const namespace = `${purpose}-${javaScriptEnabled ? "live" : "plain"}`;
      await createNamespace(page, namespace);
      createTemplate(namespace, "base", { ...ON_GENERAL, owner: "someone" });
      return { namespace, path: `/ns/${namespace}/templates/base` };
    }

    test("an edit is previewed and saved, and the revision before it is restored", async ({ page }) => {
      const { namespace, path } = await prepare(page, "edit");
      await launchJob(page, namespace, "early", "base");
      await visit(page, path);
      await follow(page, "Edit");
      await expect(region(page, "Changes")).toContainText("Nothing yet");
      await field(page, "CPU cores").fill("3");
      await field(page, "Value").fill("high-memory");
      if (!javaScriptEnabled) await press(page, "Update preview");
      await expect(region(page, "Changes")).toContainText(/2 gained.*high-memory-1.*7 lost.*-.*general.*\+.*high-memory/s);
      await expect(region(page, "Used by")).toContainText("Job early");
      expect(storedTemplate(namespace, "base")).toMatchObject(ON_GENERAL);

      await press(page, "Save template");
      await expect(region(page, "Template")).toContainText("3 CPU");
      expect(storedTemplate(namespace, "base")).toMatchObject({ cpu: "3", owner: "someone" });
      await follow(page, "early");
      await expect(page.getByRole("heading", { name: "It is out of date" })).toBeVisible();

      await visit(page, path);
      await region(page, "Revisions").getByText("Compare").click();
      await expect(region(page, "Revisions")).toContainText(/-.*high-memory.*\+.*general/s);
      await press(page, "Restore this revision…");
      await press(page, "Restore template");
      await expect(region(page, "Template")).toContainText("1 CPU");
      expect(storedTemplate(namespace, "base")).toMatchObject({ cpu: "1", ...ON_GENERAL });
      await follow(page, "early");
      await expect(page.getByRole("group", { name: "main" })).toContainText("current revision");
    });

    test("the second of two editors keeps what was typed, and chooses", async ({ page, context }) => {
      const { namespace, path } = await prepare(page, "rivals");
      const other = await context.newPage();
      await visit(page, `${path}/edit`);
      await visit(other, `${path}/edit`);
      await field(page, "CPU cores").fill("5");
      await field(other, "Description").fill("Theirs");
      await press(other, "Save template");
      await expect(region(other, "Template")).toContainText("Theirs");
      await other.close();

      await press(page, "Save template");
      await expect(page.getByRole("alert")).toContainText("changed by someone else");
      await expect(region(page, "Newer template")).toContainText(/-.*Theirs/);
      await expect(field(page, "CPU cores")).toHaveValue("5");
      expect(storedTemplate(namespace, "base")).toMatchObject({ cpu: "1", "berth.description": "Theirs" });

      await field(page, "Replace it with mine when I save").check();
      await press(page, "Save template");
      await expect(region(page, "Template")).toContainText("5 CPU");
    });

    test("a disabled template cannot be picked until it is enabled", async ({ page }) => {
      const { namespace, path } = await prepare(page, "disable");
      for (const [button, next, choices] of [["Disable", "Enable", 0], ["Enable", "Disable", 1]] as const) {
        await visit(page, path);
        await press(page, button);
        await expect(page.getByRole("button", { name: next })).toBeVisible();
        await visit(page, `/ns/${namespace}/launch?kind=job`);
        await expect(page.getByRole("radio", { name: "notebook" })).toBeVisible();
        await expect(page.getByRole("radio", { name: "base" })).toHaveCount(choices);
      }
    });

    test("deleting a template in use asks first, and its workload can still be deleted", async ({ page }) => {
      const { namespace, path } = await prepare(page, "delete");
      await visit(page, path);
      await page.getByText("Delete…").click();
      await expect(region(page, "Changes")).toContainText("Delete Template base?");
      await launchJob(page, namespace, "late", "base");
      await press(page, "Delete template");
      await expect(region(page, "Changes")).toContainText(/The plan has changed.*It is used by Job late/s);
      expect(names("configmaps", namespace)).toContain("base");

      await press(page, "Delete template");
      await expect(page).toHaveURL(`/ns/${namespace}/templates`);
      expect(names("configmaps", namespace)).not.toContain("base");

      await visit(page, `/ns/${namespace}/workloads`);
      await expect(rowOf(page, "Job late")).toContainText("template deleted");
      await page.getByRole("link", { name: "late", exact: true }).click();
      await page.getByText("Delete…").click();
      await press(page, "Delete workload");
      await expect(page.getByRole("heading", { level: 1 })).toHaveText("Workloads");
      await expect(rowOf(page, "Job late")).toBeHidden();
    });
  });
}
