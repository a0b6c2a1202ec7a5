import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { createInterface } from "node:readline";

import type { Page } from "@playwright/test";

import { create, get, kubectl, stored } from "../support/cluster";
import { runNotebook } from "../support/jupyter";
import { nodeWithLogs } from "../support/kubelet";
import { freeOrigin, serveAt } from "../support/serve";
import { chooseTemplate, expect, field, launched, live, open, press, region, test } from "../support/test";

const NAMESPACE = `day-${process.env.TEST_WORKER_INDEX ?? ""}`;
const ROLES = "../deploy/rbac";

let berth: string;
let notebook: string;
let token: string;
let stop: () => Promise<void>;

test.use({ expectedStatus: /401|409/ });

test.beforeAll(async () => {
  kubectl("apply", "--filename", ROLES);
  kubectl("create", "namespace", NAMESPACE);
  kubectl("create", "serviceaccount", "ada", "--namespace", NAMESPACE);
  kubectl("create", "rolebinding", "ada", "--namespace", NAMESPACE, "--clusterrole", "berth-user", "--serviceaccount", `${NAMESPACE}:ada`);
  token = execFileSync("kubectl", ["create", "token", "ada", "--namespace", NAMESPACE], { encoding: "utf8" }).trim();
  [berth, notebook] = await Promise.all([freeOrigin(), freeOrigin()]);
  stop = await serveAt(berth, { BERTH_AUTH: "token", BERTH_SERVICE_ADDRESS: notebook });
});

test.afterAll(async () => {
  await stop();
  kubectl("delete", "namespace", NAMESPACE, "--wait=false");
  kubectl("delete", "--filename", ROLES);
});

async function signIn(page: Page, path: string): Promise<void> {
  await open(page, `${berth}/ns/${NAMESPACE}/${path}`);
  await field(page, "Kubernetes token").fill(token);
  await press(page, "Sign in");
  await expect(region(page, "Account")).toBeVisible();
  await live(page);
}

test("a user launches a notebook, runs a cell in a real JupyterLab, stops it and resumes it", async ({ page }) => {
  await signIn(page, "launch?kind=notebook");
  await expect(field(page, "Name")).toHaveValue(/^notebook-\w{4}$/);
  await field(page, "Name").fill("lab");
  await chooseTemplate(region(page, "Notebook"), "gpu:A100 80 GB");
  await press(page, "Add secret");
  await field(page, "Secret variable").fill("HUB_TOKEN");
  await field(page, "Secret value").fill("hush-hush");
  await page.getByRole("heading", { name: /^Copy as/ }).click();
  await expect(page.getByRole("group", { name: "CLI" })).toContainText(/berth run lab .*--as notebook --gpus 'A100 80 GB'.* --secret HUB_TOKEN/);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage) + location.href + document.body.textContent)).not.toContain("hush");
  await press(page, "Launch");
  await launched(page, "Job lab");
  await expect(page.getByRole("main")).toContainText(/Launched by system:serviceaccount:day-\d+:ada.*Stops in/s);

  const stopJupyter = await runNotebook(NAMESPACE, "lab", notebook);
  try {
    expect((await fetch(`${notebook}/api/contents`)).status, "another pod has no password").toBe(403);
    const [lab] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "Open JupyterLab" }).click()]);
    await lab.locator(".jp-LauncherCard[data-category=Notebook]").first().click({ timeout: 60_000 });
    await expect(lab.getByText("Python 3 (ipykernel) | Idle")).toBeVisible({ timeout: 60_000 });
    await lab.locator(".jp-Notebook .cm-content").first().fill("6 * 7");
    await lab.keyboard.press("Shift+Enter");
    await expect(lab.locator(".jp-OutputArea-output")).toHaveText("42");
    expect(new URL(lab.url()).hostname).toMatch(/^lab-\w+\.localhost$/);

    const attempt = await lab.evaluate(async (workload) => {
      await fetch(`${workload}/stop`, { method: "POST", mode: "no-cors", credentials: "include" });
      return fetch(workload, { credentials: "include" }).then(() => "read", () => "kept from it");
    }, `${berth}/api/v1/namespaces/${NAMESPACE}/workloads/Job/lab`);
    expect([attempt, stored(NAMESPACE, "job/lab", ".spec.suspend")]).toEqual(["kept from it", "false"]);

    await press(page, "Stop…");
    await expect(region(page, "Changes")).toContainText(/Stop Job lab\?.*This stops 1 pod/s);
    await press(page, "Stop workload");
    await expect.poll(() => get(NAMESPACE, "pods", "--output", "name")).toEqual([]);
    await press(page, "Resume");
    await expect(page.getByRole("link", { name: "Open JupyterLab" })).toBeVisible();
    expect(stored(NAMESPACE, "pvc/lab-home", ".status.phase")).toBe("Bound");

    await press(page, "Sign out");
    await expect.poll(() => lab.evaluate(() => fetch("/api/status").then((reply) => reply.status))).toBe(401);
    await lab.close();
  } finally {
    await stopJupyter();
  }
});

test("the logs of all pods are searched, downloaded and followed, and a stream ends with its reader", async ({ page }) => {
  const followed = new Set<ServerResponse>();
  const remove = await nodeWithLogs("talking", ({ pathname, searchParams }, response) => {
    const text = `${searchParams.has("previous") ? "crashed" : "loss"} in ${pathname.split("/")[3] ?? ""}\n\u001b[1mother\n`;
    if (!searchParams.has("follow")) return text;
    followed.add(response.on("close", () => followed.delete(response)));
    response.write(text);
    return undefined;
  });
  try {
    const template = { spec: { nodeName: "talking", restartPolicy: "Never", containers: [{ name: "main", image: "app" }] } };
    create({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "talk", namespace: NAMESPACE }, spec: { parallelism: 2, template } });
    await signIn(page, "workloads/Job/talk?tab=logs");
    await field(page, "Find in the log").fill("loss");
    await expect(region(page, "Log")).toHaveText(/^(\[(talk-\w+)\] loss in \2\s*){2}$/);
    await field(page, "Find in the log").fill("");
    await field(page, "Run").selectOption("Previous");
    await expect(region(page, "Log")).toContainText("crashed in talk-");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download the whole log" }).click()]);
    expect(await readFile(await download.path(), "utf8")).toMatch(/^(\[talk-\w+\] crashed in \S+\n\[talk-\w+\] other\n){2}$/);

    const env = { BERTH_SERVER: berth, BERTH_TOKEN: token };
    const reader = spawn(process.env.BERTH ?? "berth", ["logs", "talk", "--follow", "--find", "LATER"], { env });
    await expect.poll(() => followed.size).toBe(2);
    [...followed][0]?.write("later on\n");
    expect(await once(createInterface(reader.stdout), "line")).toEqual([expect.stringMatching(/^\[talk-\w+\] later on$/)]);
    reader.kill();
    await expect.poll(() => followed.size).toBe(0);

    const leave = new AbortController();
    const follow = () =>
      fetch(`${berth}/api/v1/namespaces/${NAMESPACE}/workloads/Job/talk/logs?follow=true`, {
        headers: { authorization: `Bearer ${token}` },
        signal: leave.signal,
      });

    // Someone who reads nothing holds up the kubelet, so the log does not pile up in Berth.
    const unread = await follow();
    await expect.poll(() => followed.size).toBe(2);
    const [kubelet, megabyte] = [[...followed][0], `${"x".repeat(1023)}\n`.repeat(1024)];
    const isTaken = () =>
      new Promise((resolve) => {
        kubelet?.write(megabyte, () => {
          resolve(true);
        });
        setTimeout(resolve, 3000, false);
      });
    let megabytes = 0;
    while (megabytes < 200 && (await isTaken())) megabytes += 1;
    expect(megabytes).toBeLessThan(200);
    await unread.body?.cancel();
    await expect.poll(() => followed.size).toBe(0);

    const replies = await Promise.all(Array.from({ length: 65 }, follow));
    expect(replies.map((reply) => reply.status).filter((status) => status !== 200)).toEqual([429]);
    leave.abort();
    await expect.poll(() => followed.size).toBe(0);
  } finally {
    remove();
  }
});
