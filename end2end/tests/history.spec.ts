import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { annotationsOf, stored } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

const SELECTOR = "controller.devfile.io/node-selector";

async function setPool(page: Page, namespace: string, pool: string): Promise<void> {
  await expect(await page.request.put(`/api/v1/namespaces/${namespace}/policy`, { data: { nodeSelector: { pool } } })).toBeOK();
}

function entry(page: Page, text: string | RegExp) {
  return page.locator("tbody").filter({ has: page.locator("tr:first-child", { hasText: text }) });
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 409 });

    test("a rollback asks first if the policy has changed since, and the filter is in the address", async ({ page }) => {
      const namespace = `history-${String(javaScriptEnabled)}`;
      await createNamespace(page, namespace);
      for (const pool of ["first", "second", "third"]) await setPool(page, namespace, pool);
      const path = `/ns/${namespace}/history`;
      await (javaScriptEnabled ? open(page, path) : page.goto(path));

      await entry(page, "second").getByText("Diff", { exact: true }).click();
      await expect(entry(page, "second").locator(".diff .changed")).toHaveText([/-.*pool: first/, /\+.*pool: second/]);
      await press(entry(page, "second"), "Roll back");
      await expect(region(page, "Changes")).toContainText(/has changed since.*-.*third.*\+.*first/s);
      expect(annotationsOf(namespace)[SELECTOR]).toContain("third");
      await press(page, "Roll back now");
      await expect(entry(page, /rolls back #\d+/)).toContainText("succeeded");
      expect(annotationsOf(namespace)[SELECTOR]).toContain("first");
      await expect(entry(page, "second")).toContainText(/Rolled back by #\d+/);
      await expect(entry(page, "second").getByRole("button")).toHaveCount(0);

      await field(page, "From (UTC)").fill("yesterday");
      await field(page, "Result").selectOption("failed");
      await press(page, "Filter");
      await expect(field(page, "From (UTC)")).toHaveAccessibleDescription(/Use a date/);
      await field(page, "From (UTC)").fill("2020-01-01");
      await press(page, "Filter");
      await expect(page).toHaveURL(/outcome=failed&since=2020-01-01/);
      await expect(page.getByRole("heading", { name: "No entry matches" })).toBeVisible();
    });
  });
}

test("an entry is found by the time in its row, and by a part of its name in capitals", async ({ page }) => {
  await createNamespace(page, "history-found");
  await setPool(page, "history-found", "first");
  await open(page, "/ns/history-found/history");
  const time = await entry(page, "Policy").locator("time").innerText();
  for (const label of ["From (UTC)", "To (UTC)"]) await field(page, label).fill(time);
  await field(page, "Name contains").fill("FOUND");
  await press(page, "Filter");
  await expect(page).toHaveURL(/name=FOUND.*until=/);
  await expect(entry(page, "Policy")).toBeVisible();
});

test("a deleted rule comes back with one click", async ({ page }) => {
  const spec = { namespaceSelector: { matchLabels: { absent: "yes" } }, updates: { labels: { kept: "yes" } } };
  await expect(await page.request.put("/api/v1/rules/regretted", { data: spec })).toBeOK();
  await expect(await page.request.delete("/api/v1/rules/regretted")).toBeOK();
  await open(page, "/ns/default/history");
  await page.getByRole("navigation", { name: "Histories" }).getByRole("link", { name: "Rules and pools" }).click();
  await press(entry(page, "Delete PlacementRule regretted"), "Roll back");
  await expect(entry(page, "Delete PlacementRule regretted")).toContainText("Rolled back");
  expect(stored("default", "placementrule/regretted", ".spec.updates.labels.kept")).toBe("yes");
  await expect(await page.request.delete("/api/v1/rules/regretted")).toBeOK();
});

test("markup, quotes and formulas stay text in the page and in both exports", async ({ page }) => {
  const name = `=1+1","</script><img src=x onerror="alert('x')">&amp;`;
  await createNamespace(page, "history-text");
  const data = { apiVersion: "v1", kind: "ConfigMap", metadata: { name } };
  expect((await page.request.post("/api/v1/namespaces/history-text/workloads", { data })).status()).toBe(400);

  await open(page, "/ns/history-text/history");
  await field(page, "Name contains").fill(name);
  await press(page, "Filter");
  await expect(page).toHaveURL(/name=/);
  await open(page, page.url());
  await expect(field(page, "Name contains")).toHaveValue(name);
  await expect(page.locator("tbody b")).toHaveText(name);
  await expect(page.locator("tbody .message")).toContainText("</script><img src=x");
  await expect(page.locator("tbody .diff")).toContainText("</script><img src=x");
  await expect(page.locator("main img")).toHaveCount(0);

  const download = async (link: string) => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: link }).click()]);
    return readFile(await file.path(), "utf8");
  };
  expect(await download("Export CSV")).toContain(`,"ConfigMap","'${name.replaceAll('"', '""')}",`);
  expect(JSON.parse(await download("Export JSON"))).toMatchObject([{ name, outcome: "failed" }]);
});
