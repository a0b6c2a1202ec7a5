import type { Page } from "@playwright/test";

import { get, stored } from "../support/cluster";
import { chooseTemplate, expect, field, open, press, region, test } from "../support/test";

const TEXT = "YAML or JSON";

function deployment(name: string, image: string, app = name): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  selector: {matchLabels: {app: ${app}}}
  template:
    metadata: {labels: {app: ${app}}}
    spec:
      containers: [{name: web, image: "${image}"}]
`;
}

test("a partial Submariner shows its defaults and the Windows nodes, and not its secret", async ({ page }) => {
  const secret = "c2hhcmVkLWtleQ";
  await open(page, "/ns/submariner-operator/launch?kind=yaml");
  const reply = page.waitForResponse(async (it) => it.request().method() === "POST" && (await it.text()).includes("ceIPSecPSK"));
  await field(page, TEXT).fill(`apiVersion: submariner.io/v1alpha1
kind: Submariner
spec:
  clusterID: west
  brokerK8sApiServer: broker.example.com:6443
  brokerK8sRemoteNamespace: submariner-k8s-broker
  ceIPSecPSK: ${secret}
`);
  const values = region(page, "Given and default values").getByRole("row");
  await expect(values.filter({ hasText: "cableDriver" })).toContainText(/libreswan.*default/);
  await expect(values.filter({ hasText: "clusterID" })).toContainText(/west.*given/);
  await expect(region(page, "Verdict")).toContainText("windows-1");
  await expect(region(page, "Verdict")).toContainText("multi-cluster services");
  expect(await (await reply).text()).not.toContain(secret);
});

test("a Job from its form gets a pod on its template's nodes", async ({ page }) => {
  await open(page, "/ns/default/launch");
  await page.getByRole("link", { name: "Job", exact: true }).click();
  await field(region(page, "Job"), "Name").fill("from-form");
  await field(page, "Command").fill("python train.py");
  await chooseTemplate(region(page, "Job"), "high-memory");
  await press(page, "Add variable");
  await field(page, "Variable").fill("EPOCHS");
  await field(page, "Value").fill("3");
  await press(page, "Launch");

  const pods = (path: string) => get("default", "pods", "--selector", "job-name=from-form", "--output", `jsonpath={.items[*]${path}}`);
  await expect.poll(() => pods(".spec.nodeName")).toEqual([expect.stringMatching(/^high-memory-/)]);
  expect(pods(".spec.containers[0].env[0].value")).toEqual(["3"]);
});

test("an uploaded file gets a forecast for each workload, and can be resized to a template", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=yaml");
  const sized = deployment("second", "nginx").replace("name: web,", "name: web, resources: {requests: {cpu: 1}},");
  const text = `${deployment("first", "nginx")}---\n${sized}`;
  await page.getByLabel("Upload a file").setInputFiles({ name: "two.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await expect(field(page, TEXT)).toHaveValue(text);
  await expect(region(page, "Verdict")).toHaveCount(2);

  await field(page, "Template for every pod set").selectOption("small");
  await expect(region(page, "Verdict").last()).toContainText("conflict");
  await page.getByRole("button", { name: "Apply: Take the template's resources" }).click();
  await expect(page.getByRole("switch", { name: "Resize" })).toBeChecked();
  await expect(region(page, "Verdict").last()).toContainText("would start now");
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });
    const visit = (page: Page, kind: string) => {
      const path = `/ns/default/launch?kind=${kind}`;
      return javaScriptEnabled ? open(page, path) : page.goto(path);
    };
    const launch = async (page: Page, text: string) => {
      await visit(page, "yaml");
      await field(page, TEXT).fill(text);
      await press(page, "Launch");
    };
    const name = javaScriptEnabled ? "live" : "plain";

    for (const [kind, resource] of [["ray-job", "rayjob"], ["workspace", "devworkspace"]] as const) {
      test(`a ${resource} is launched from its form`, async ({ page }) => {
        await visit(page, kind);
        await field(page, "Name").first().fill(name);
        if (kind === "ray-job") await field(page, "Entrypoint").fill("python main.py");
        await press(page, "Launch");
        await expect(region(page, "Receipt")).toContainText(name);
        expect(stored("default", `${resource}/${name}`, ".metadata.name")).toBe(name);
      });
    }

    test.describe(() => {
      test.use({ expectedStatus: 409 });

      test("a changed Deployment is shown as a diff first, and an immutable field is named", async ({ page }) => {
        const image = () => stored("default", `deployment/${name}`, ".spec.template.spec.containers[0].image");
        await launch(page, deployment(name, "nginx:1.27"));
        await expect(region(page, "Receipt")).toContainText(name);

        await launch(page, deployment(name, "nginx:1.28"));
        await expect(region(page, "Changes")).toContainText(/-.*nginx:1\.27[^]*\+.*nginx:1\.28/);
        expect(image()).toBe("nginx:1.27");
        await press(page, "Update");
        await expect(region(page, "Receipt")).toContainText(name);
        expect(image()).toBe("nginx:1.28");

        await launch(page, deployment(name, "nginx:1.28", "renamed"));
        await expect(region(page, "Changes")).toContainText("does not let spec.selector change");
        await press(page, "Delete and replace");
        await expect(region(page, "Receipt")).toContainText(name);
        expect(stored("default", `deployment/${name}`, ".spec.selector.matchLabels.app")).toBe("renamed");
      });
    });

    test.describe(() => {
      test.use({ expectedStatus: 400 });

      test("text that is no manifest is kept as it is, with its line at the field", async ({ page }) => {
        const text = "\nkind: [</textarea><b>&amp;\n";
        await launch(page, text);
        await expect(page.getByRole("alert")).toContainText("Nothing was written");
        await expect(field(page, TEXT)).toHaveAccessibleDescription(/line \d/i);
        await expect(field(page, TEXT)).toHaveValue(text);
      });
    });
  });
}
