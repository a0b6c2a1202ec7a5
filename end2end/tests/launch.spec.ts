import { names } from "../support/cluster";
import { chooseTemplate, expect, field, launched, live, open, press, region, test } from "../support/test";

test("a conflict with the namespace's policy names both sources and cannot be launched", async ({ page }) => {
  await open(page, "/ns/default/launch");
  await page.getByText("Namespace: default", { exact: true }).click();
  await page.getByRole("link", { name: "team-vision" }).click();
  await expect(region(page, "Sources")).toContainText("namespace · team-vision");

  await chooseTemplate(region(page, "Worker group 1"), "high-memory");
  await expect(region(page, "Verdict")).toContainText('"us-east" in template high-memory');
  await expect(region(page, "Verdict")).toContainText('"eu-west" in namespace team-vision');
  await expect(page.getByRole("button", { name: "Launch", exact: true })).toBeDisabled();
});

test("a cluster that could never run is launched only after a confirmation", async ({ page }) => {
  await open(page, "/ns/team-edge/launch");
  await field(region(page, "Cluster"), "Name").fill("too-many");
  await field(page, "Replicas").fill("40");
  await expect(region(page, "Verdict")).toContainText("unschedulable");
  await page.getByText("Launch…").click();
  expect(names("rayclusters", "team-edge")).not.toContain("too-many");
  await press(page, "Launch anyway");
  await launched(page, "RayCluster too-many");
  await expect(region(page, "Pods")).toContainText("none yet");
});

test("removing a worker group keeps what was typed into the others", async ({ page }) => {
  await open(page, "/ns/default/launch");
  await press(page, "Add worker group");
  await field(region(page, "Worker group 2"), "Replicas").fill("3");
  await chooseTemplate(region(page, "Worker group 2"), "l4-spot");
  await press(page, "Remove worker group 1");

  await expect(region(page, "Worker group 2")).toBeHidden();
  await expect(field(page, "Replicas")).toHaveValue("3");
  await expect(page.getByRole("radio", { name: "l4-spot" })).toBeChecked();
  await expect(region(page, "Where they land").getByRole("button")).toHaveText(["head", "workers-2"]);
});

test("text typed before the page comes alive is kept and forecast", async ({ page }) => {
  let release = () => {};
  const typed = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => typed.then(() => route.continue()));
  await page.goto("/ns/default/launch", { waitUntil: "domcontentloaded" });
  await field(page, "Replicas").fill("6");
  release();

  await live(page);
  await expect(region(page, "Verdict")).toContainText("7 pods");
  await expect(field(page, "Replicas")).toHaveValue("6");
  await expect(field(page, "Replicas")).toBeFocused();
});

test("a slow forecast does not replace a newer one", async ({ page }) => {
  await page.clock.install();
  await open(page, "/ns/default/launch");
  // No timed refresh may come and put things right.
  await page.clock.pauseAt(Date.now() + 60_000);
  let release = () => {};
  const overtaken = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/fn/preview_launch", async (route) => {
    if (route.request().postData()?.includes('"replicas":"4"')) await overtaken;
    await route.continue();
  });

  await field(page, "Replicas").fill("4");
  await field(page, "Replicas").fill("8");
  await expect(region(page, "Verdict")).toContainText("9 pods");
  const slow = page.waitForResponse("**/fn/preview_launch");
  release();
  await (await slow).finished();
  // A round trip gives the page the time to act on the reply.
  await page.evaluate(() => fetch("/healthz").then((reply) => reply.text()));
  await expect(region(page, "Verdict")).toContainText("9 pods");
});

test("a suggestion was forecast beforehand, and applying it fills in the form", async ({ page }) => {
  await open(page, "/ns/team-vision/launch");
  await page.getByRole("switch", { name: "Autoscaler" }).check();
  await chooseTemplate(region(page, "Worker group 1"), "a100");
  await field(page, "Replicas").fill("6");
  await expect(region(page, "Verdict")).toContainText("have 4 GPUs free");

  await press(page, "Apply: Start with 4 replicas of workers.");
  await expect(field(page, "Replicas")).toHaveValue("4");
  await expect(region(page, "Verdict")).toContainText("All 5 pods would start now");
  await page.getByRole("button", { name: "workers", exact: true }).click();
  await expect(region(page, "Where they land")).toContainText("It could grow to 4 of its maximum of 6 pods.");
});
