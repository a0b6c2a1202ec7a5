import { create, createTemplate, kubectl, stored } from "../support/cluster";
import { expect, field, launched, open, press, region, rowOf, test, withNamespace } from "../support/test";

const NAMESPACE = "fixes";
const TEXT = "YAML or JSON";
const containers = [{ name: "main", image: "app" }];

const JOB = `# Nightly.
apiVersion: batch/v1
kind: Job
metadata:
  name: nightly
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        pool: genral # as in the wiki
      containers:
      - {name: main, image: app}
`;

withNamespace(NAMESPACE);

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a suggestion is applied to pasted YAML, whose comments stay, and the launch ends with a receipt", async ({ page }) => {
      const name = javaScriptEnabled ? "live" : "plain";
      const text = `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}-settings}\n---\n${JOB.replace("nightly", name)}`;
      await page.goto(`/ns/${NAMESPACE}/launch?kind=yaml`);
      await field(page, TEXT).fill(text);
      if (!javaScriptEnabled) await press(page, "Update forecast");
      await page.getByRole("button", { name: "Apply: Select general" }).click();
      await expect(field(page, TEXT)).toHaveValue(text.replace("genral", "general"));
      await expect(region(page, "Verdict")).toContainText("would start now");

      await press(page, "Launch");
      await launched(page, `Job ${name}`);
      await expect(region(page, "Receipt").getByRole("listitem")).toHaveText([`created ConfigMap ${name}-settings`, `created Job ${name}`]);
    });
  });
}

test("the YAML editor numbers its lines and marks the one at fault", async ({ page }) => {
  await open(page, `/ns/${NAMESPACE}/launch?kind=yaml`);
  const mark = page.locator(".gutter mark");
  await field(page, TEXT).fill(JOB.replace("restartPolicy: Never", "restartPolicy: [Never"));
  await expect(page.locator(".gutter")).toContainText(/^1\s2\s.*\s14\s$/s);
  await expect(mark).toHaveText(/^\s*(9|10)\s*$/);
  await field(page, TEXT).fill(JOB.replace("nodeSelector", "nodeSelecter"));
  await expect(region(page, "Verdict")).toContainText("line 10");
  await expect(mark).toHaveText("10");
  await field(page, TEXT).fill(JOB);
  await expect(mark).toHaveCount(0);
});

test("a missing toleration names the template that has it", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=yaml");
  await field(page, TEXT).fill(JOB.replace("genral", "a100"));
  await expect(region(page, "Verdict")).toContainText(/The templates? .*a100.* the toleration that main lacks/);
});

test("a pending pod's suggestion leads to a changed run of its workload", async ({ page }) => {
  const spec = { template: { spec: { restartPolicy: "Never", nodeSelector: { pool: "genral" }, containers } } };
  create({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "typo", namespace: NAMESPACE }, spec });
  await open(page, `/ns/${NAMESPACE}/workloads`);
  await expect(rowOf(page, "Job typo")).toContainText(/pending.*pool=genral/);
  await page.getByRole("link", { name: "See why: Job typo" }).click();
  await page.getByRole("link", { name: "Apply: Select general" }).click();
  await expect(region(page, "Changed in the copy")).toContainText("Select general");
  await expect(region(page, "Verdict")).toContainText("would start now");
  await press(page, "Launch");
  await launched(page, "Job typo-2");
  const pools = ["typo", "typo-2"].map((name) => stored(NAMESPACE, `job/${name}`, ".spec.template.spec.nodeSelector.pool"));
  expect(pools).toEqual(["genral", "general"]);
});

test("a re-applied Ray cluster shows a diff without Berth's record, and marks the pods with the old values", async ({ page }) => {
  createTemplate(NAMESPACE, "tiny");
  await expect.poll(async () => (await page.request.get(`/ns/${NAMESPACE}/launch`)).text()).toContain("tiny");
  await open(page, `/ns/${NAMESPACE}/launch?template=tiny`);
  await field(region(page, "Cluster"), "Name").fill("ray");
  await press(page, "Launch");
  await expect(region(page, "Pods").getByRole("row", { name: "Running" })).toHaveCount(2);
  await expect(page.getByText("old values")).toHaveCount(0);

  kubectl("patch", "configmap", "tiny", "--namespace", NAMESPACE, "--patch", '{"data":{"cpu":"2"}}');
  await page.getByRole("link", { name: "See what changed" }).first().click();
  await press(page, "Re-apply…");
  await expect(region(page, "Changes")).toContainText(/\+ +cpu: "?'?2/);
  await expect(region(page, "Changes")).not.toContainText("berth.dev/applied");
  await press(page, "Update");
  await expect(region(page, "Pods").getByText("old values")).toHaveCount(2);

  await field(page, "Replicas").fill("2");
  await press(page, "Scale");
  await expect(region(page, "Pods").getByRole("row", { name: "Running" })).toHaveCount(3);
  await expect(region(page, "Pods").getByText("old values")).toHaveCount(2);
});

test("a mistake in Scale stays at its box while the page is renewed, and an untouched box follows the count", async ({ page }) => {
  const template = { metadata: { labels: { app: "web" } }, spec: { containers } };
  const spec = { replicas: 1, selector: { matchLabels: { app: "web" } }, template };
  create({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: NAMESPACE }, spec });
  const [box, scaleTo] = [field(page, "Replicas"), (count: string) => { kubectl("scale", "--namespace", NAMESPACE, "deployment/web", "--replicas", count); }];
  await open(page, `/ns/${NAMESPACE}/workloads/Deployment/web`);
  await box.fill("x");
  await press(page, "Scale");
  await expect(box).toHaveAccessibleDescription(/whole number/);
  scaleTo("2");
  await expect(region(page, "Pod sets")).toContainText("2 of 2 running");
  await expect(box).toHaveValue("x");
  await expect(box).toHaveAccessibleDescription(/whole number/);

  await box.fill("3");
  await press(page, "Scale");
  await expect(region(page, "Pod sets")).toContainText("3 of 3 running");
  await expect(box).not.toHaveAttribute("aria-invalid");
  scaleTo("4");
  await expect(box).toHaveValue("4");

  await box.focus();
  scaleTo("1");
  await expect(region(page, "Pod sets")).toContainText("1 of 1 running");
  await expect(box).toHaveValue("4");
  await box.blur();
  await expect(box).toHaveValue("1");
});

for (const [path, label, mistake] of [
  ["templates/small/edit", "CPU cores", "lots"],
  ["new-rule", "Namespace selector", "team in a"],
  ["pools/h100", "Maximum nodes", "many"],
  ["policy", "Label", "not a key"],
] as const) {
  test(`a mistake in ${path} is not previewed or copied as a blank`, async ({ page }) => {
    const namespace = path.startsWith("templates") ? "default" : NAMESPACE;
    await open(page, `/ns/${namespace}/${path}`);
    const before = await page.locator("#effects").textContent();
    const answer = page.waitForResponse((reply) => reply.request().postData()?.includes(mistake) ?? false);
    await field(page, label).fill(mistake);
    await expect(field(page, label)).toHaveAttribute("aria-invalid", "true");
    await (await answer).finished();
    await expect(page.getByText("The preview is paused")).toBeVisible();
    await expect(page.locator("#effects")).toHaveAttribute("inert");
    expect(await page.locator("#effects").textContent()).toBe(before);
  });
}
