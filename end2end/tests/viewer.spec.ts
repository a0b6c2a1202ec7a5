import { execFileSync } from "node:child_process";

import { kubectl } from "../support/cluster";
import { freeOrigin, serveAt } from "../support/serve";
import { expect, goTo, live, region, test } from "../support/test";

const NAMESPACE = "team-vision";

let origin: string;
let stop: () => Promise<void>;

test.beforeAll(async () => {
  kubectl("apply", "--filename", "../deploy/rbac");
  kubectl("create", "serviceaccount", "onlooker", "--namespace", NAMESPACE);
  const binding = ["--clusterrole", "berth-viewer", "--serviceaccount", `${NAMESPACE}:onlooker`];
  kubectl("create", "rolebinding", "onlooker", "--namespace", NAMESPACE, ...binding);
  origin = await freeOrigin();
  stop = await serveAt(origin, { BERTH_AUTH: "token" });
});

test.afterAll(() => stop());

test.beforeEach(async ({ page }) => {
  const token = execFileSync("kubectl", ["create", "token", "onlooker", "--namespace", NAMESPACE], { encoding: "utf8" });
  await page.setExtraHTTPHeaders({ Authorization: `Bearer ${token.trim()}` });
});

test("a viewer starts in their own namespace, gets a forecast, and is told why they cannot launch", async ({ page }) => {
  await page.goto(origin);
  await live(page);
  await expect(page).toHaveURL(`${origin}/ns/${NAMESPACE}/overview`);
  await goTo(page, "Launch");
  await expect(region(page, "Verdict")).toContainText("would start now");
  await expect(page.getByRole("button", { name: "Launch", exact: true })).toBeDisabled();
  await expect(page.getByRole("note")).toContainText(/You may not create rayclusters/);

  await page.getByText(`Namespace: ${NAMESPACE}`, { exact: true }).click();
  const namespaces = page.getByRole("navigation", { name: "Namespaces" });
  await expect(namespaces.getByRole("link")).toHaveText([NAMESPACE]);
  await page.getByRole("searchbox", { name: "Find a namespace" }).fill("team-data");
  await expect(namespaces).toHaveText("None of yours has such a name.");
});

test("a viewer's controls on the other pages are switched off too", async ({ page }) => {
  for (const [path, button, reason] of [
    ["policy", "Save policy", "patch namespaces"],
    ["templates/small/edit", "Save template", "create configmaps"],
    ["templates/small", "Disable", "create configmaps"],
  ] as const) {
    await page.goto(`${origin}/ns/${NAMESPACE}/${path}`);
    await live(page);
    await expect(page.getByRole("button", { name: button, exact: true })).toBeDisabled();
    await expect(page.getByRole("note").first()).toContainText(reason);
  }
});
