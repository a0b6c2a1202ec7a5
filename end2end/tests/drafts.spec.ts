import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { createMember, createTemplate, kubectl, stored, storedTemplate } from "../support/cluster";
import { freeOrigin, serveAt } from "../support/serve";
import { chooseTemplate, expect, field, goTo, launched, live, open, press, region, test } from "../support/test";

const TEXT = "YAML or JSON";
const POD = "# mine\napiVersion: v1\nkind: Pod\nmetadata: {name: pasted}\nspec: {containers: [{name: main, image: app}]}\n";

async function reload(page: Page): Promise<void> {
  await page.reload();
  await live(page);
}

async function tab(page: Page, name: string): Promise<void> {
  const link = page.getByRole("navigation", { name: "What to launch" }).getByRole("link", { name, exact: true });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
}

test("a pasted manifest outlasts a reload, a tab and Back, and stays out of the address", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=yaml");
  await field(page, TEXT).fill(POD);
  const isBack = async () => {
    await expect(field(page, TEXT)).toHaveValue(POD);
    await expect(region(page, "Verdict")).toContainText("would start now");
    await expect(page).toHaveURL("/ns/default/launch?kind=yaml");
  };
  await reload(page);
  await isBack();
  await tab(page, "Job");
  await tab(page, "YAML");
  await isBack();
  await goTo(page, "Templates");
  await page.goBack();
  await isBack();

  await page.getByRole("link", { name: "Discard" }).click();
  await expect(field(page, TEXT)).toHaveValue("");
  await reload(page);
  await expect(page.getByText("Paste or upload manifests")).toBeVisible();
});

test("a command and a variable come back with the name, are launched, and then are gone", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job");
  await field(page, "Name").fill("drafted");
  await field(page, "Command").fill("train --token hunter2");
  await press(page, "Add variable");
  await field(page, "Variable").fill("KEY");
  await field(page, "Value").fill("hunter3");
  await expect(page).toHaveURL(/name=drafted/);
  expect(page.url()).not.toContain("hunter");

  await reload(page);
  await expect(field(page, "Command")).toHaveValue("train --token hunter2");
  await expect(field(page, "Value")).toHaveValue("hunter3");
  const address = page.url();
  await open(page, "/ns/default/templates");
  await open(page, address);
  await expect(field(page, "Command")).toHaveValue("train --token hunter2");
  await press(page, "Launch");
  await launched(page, "Job drafted");
  expect(stored("default", "job/drafted", ".spec.template.spec.containers[0]")).toMatch(/hunter2.*hunter3/);
  kubectl("delete", "job", "drafted");

  await page.goBack();
  await expect(page).toHaveURL("/ns/default/launch?kind=job");
  await expect(field(page, "Name")).toHaveValue(/^job-\w{4}$/);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("hunter");
});

test("a link to a part of the page leaves the form as it is", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  await open(page, "/ns/default/launch?kind=job&template=high-memory");
  await field(page, "Command").fill("train");
  await expect(page).toHaveURL(/draft=1/);
  const command = await field(page, "Command").elementHandle();
  await page.locator(".verdict-bar").click();
  await expect(page).toHaveURL(/#outlook/);
  await page.goBack();
  await page.goForward();
  await page.waitForResponse("**/fn/preview_launch");
  expect(await command.evaluate((input) => input.isConnected)).toBe(true);
  await reload(page);
  await expect(field(page, "Command")).toHaveValue("train");
});

test("a launch whose next page is lost says that it was carried out", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job");
  await field(page, "Name").fill("unseen");
  await page.route("**/workloads/**", (route) => route.abort("aborted"));
  await page.getByRole("button", { name: "Launch", exact: true }).click();
  await expect(page.getByText("It was carried out")).toBeVisible();
  kubectl("delete", "job", "unseen");
});

test("an applied suggestion and a removed group stay so, also at the address in another tab", async ({ page, context }) => {
  await open(page, "/ns/team-vision/launch");
  await press(page, "Add worker group");
  await press(page, "Remove worker group 1");
  await chooseTemplate(region(page, "Worker group 1"), "a100");
  await field(page, "Replicas").fill("6");
  await press(page, "Apply: Start with 4 replicas of workers-2.");
  await expect(page).toHaveURL(/replicas.{1,3}=4/);

  const other = await context.newPage();
  await open(other, page.url());
  await reload(page);
  for (const one of [page, other]) {
    await expect(field(one, "Replicas")).toHaveValue("4");
    await expect(field(region(one, "Worker group 1"), "Name")).toHaveValue("workers-2");
  }
});

test("a link with values of its own shows those, and offers the draft", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job");
  await field(page, "Command").fill("older");
  await open(page, "/ns/default/launch?kind=job&template=high-memory");
  await expect(page.getByRole("radio", { name: "high-memory" })).toBeChecked();
  await expect(field(page, "Command")).toHaveValue("");
  await press(page, "Restore your draft");
  await expect(field(page, "Command")).toHaveValue("older");
});

for (const [path, label] of [
  ["new-template", "Name"],
  ["new-rule", "Pod sets"],
  ["new-pool", "Zones"],
  ["policy", "Value"],
  ["import-templates", TEXT],
] as const) {
  test(`${path} is as it was left after Back, and is empty in a new tab`, async ({ page, context }) => {
    await open(page, `/ns/default/${path}`);
    await field(page, label).fill("half-done");
    await goTo(page, "Overview");
    await page.goBack();
    await expect(field(page, label)).toHaveValue("half-done");

    const other = await context.newPage();
    await open(other, page.url());
    await expect(field(other, label)).toHaveValue("");
  });
}

test("what is typed before the page comes alive joins the draft", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=ray-job");
  await field(page, "Entrypoint").fill("python older.py");
  let release = () => {};
  const typed = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => typed.then(() => route.continue()));
  await page.reload({ waitUntil: "domcontentloaded" });
  await field(page, "Replicas").fill("3");
  await page.getByRole("switch", { name: "Autoscaler" }).check();
  await chooseTemplate(region(page, "Worker group 1"), "high-memory");
  release();

  await expect(field(page, "Entrypoint")).toHaveValue("python older.py");
  await page.getByRole("heading", { name: "YAML" }).click();
  await expect(page.locator("#as-yaml")).toContainText(/enableInTreeAutoscaling: true/);
  await expect(page.locator("#as-yaml")).toContainText(/workerGroupSpecs.*replicas: 3.*template: high-memory/s);
});

test("a mistake shows and goes with no word from the server, and a slow launch is sent once", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job");
  await page.route("**/fn/preview_launch", () => undefined);
  await field(page, "Pods at a time").fill("x");
  await expect(field(page, "Pods at a time")).toHaveAccessibleDescription(/whole number/);
  await expect(page.getByText("The forecast is paused")).toBeVisible();
  await field(page, "Pods at a time").fill("1");
  await expect(field(page, "Pods at a time")).not.toHaveAttribute("aria-invalid");

  let [calls, release] = [0, () => {}];
  const slow = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/fn/launch", (route) => (calls++, slow.then(() => route.continue())));
  await field(page, "Name").fill("slowly");
  await page.getByRole("button", { name: "Launch", exact: true }).dblclick();
  release();
  await launched(page, "Job slowly");
  expect(calls).toBe(1);
  kubectl("delete", "job", "slowly");
});

test.describe("with sign-in", () => {
  const NAMESPACE = "drafting";
  let berth: string;
  let stop: () => Promise<void>;

  async function signIn(page: Page, account: string): Promise<void> {
    const token = execFileSync("kubectl", ["create", "token", account, "--namespace", NAMESPACE], { encoding: "utf8" });
    await field(page, "Kubernetes token").fill(token.trim());
    await press(page, "Sign in");
    await expect(region(page, "Account")).toContainText(account);
  }

  test.use({ expectedStatus: 401 });

  test.beforeAll(async () => {
    kubectl("create", "namespace", NAMESPACE);
    createTemplate(NAMESPACE, "a100", { ...storedTemplate("default", "a100"), namespace: NAMESPACE });
    for (const account of ["first", "second"]) {
      createMember(NAMESPACE, account);
    }
    berth = await freeOrigin();
    stop = await serveAt(berth, { BERTH_AUTH: "token" });
  });

  test.afterAll(async () => {
    await stop();
    kubectl("delete", "namespace", NAMESPACE, "--wait=false");
  });

  for (const javaScriptEnabled of [true, false]) {
    test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
      test.use({ javaScriptEnabled });

      test("16 CPU and 2 GPUs outlast the end of a login, and are what is launched", async ({ page, context }) => {
        const name = javaScriptEnabled ? "live" : "plain";
        await page.goto(`${berth}/ns/${NAMESPACE}/launch?kind=job&template=a100`);
        await signIn(page, "first");
        await field(page, "Name").fill(name);
        await field(page, "CPU cores").fill("16");
        await field(page, "GPUs").fill("2");

        await context.clearCookies();
        if (!javaScriptEnabled) await press(page, "Update forecast");
        await expect(page.getByText("You are signed out.")).toBeVisible();
        await expect(field(page, "CPU cores")).toHaveValue("16");
        const other = await context.newPage();
        await other.goto(berth);
        await signIn(other, "first");
        await other.close();

        if (javaScriptEnabled) await expect(page.getByText("You are signed out.")).toBeHidden();
        await page.getByRole("button", { name: /^Launch/ }).click();
        await launched(page, `Job ${name}`);
        const requests = stored(NAMESPACE, `job/${name}`, ".spec.template.spec.containers[0].resources.requests");
        expect(JSON.parse(requests)).toMatchObject({ cpu: "16", "nvidia.com/gpu": "2" });
        kubectl("delete", "job", name, "--namespace", NAMESPACE);
      });
    });
  }

  test("a draft waits for its author to sign in again, and goes at sign-out and for anyone else", async ({ page, context }) => {
    const address = `${berth}/ns/${NAMESPACE}/launch?kind=yaml`;
    const type = async () => {
      await live(page);
      await field(page, TEXT).fill(POD);
    };
    const comeBack = async (account: string) => {
      await context.clearCookies();
      await page.goto(address);
      await signIn(page, account);
      await live(page);
    };
    const storage = () => page.evaluate(() => JSON.stringify(sessionStorage));
    await comeBack("first");
    await type();
    await comeBack("first");
    await expect(field(page, TEXT)).toHaveValue(POD);
    await comeBack("second");
    expect(await storage()).not.toContain("pasted");

    await type();
    expect(await storage()).toContain("pasted");
    const other = await context.newPage();
    await open(other, address);
    await press(other, "Sign out");
    await expect.poll(storage).not.toContain("pasted");
  });
});
