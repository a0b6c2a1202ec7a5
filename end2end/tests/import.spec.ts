import { createTemplate, names, storedTemplate } from "../support/cluster";
import { createNamespace, expect, field, open, press, region, test } from "../support/test";

const PROFILE = `apiVersion: infrastructure.opendatahub.io/v1
kind: HardwareProfile
metadata:
  name: tuning
  annotations:
    opendatahub.io/display-name: Fine-tuning
    opendatahub.io/dashboard-feature-visibility: '["workbench"]'
spec:
  identifiers:
    - {displayName: CPU, identifier: cpu, minCount: 2, defaultCount: 4, maxCount: "8"}
    - {displayName: Memory, identifier: memory, minCount: 8Gi, defaultCount: 16Gi}
    - {displayName: GPU, identifier: nvidia.com/gpu, minCount: 1, defaultCount: 1, maxCount: 2}
  scheduling:
    type: Node
    node:
      nodeSelector: {pool: a100}
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
`;

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 409 });

    test("a hardware profile is imported with its losses named, and an update is confirmed first", async ({ page }) => {
      const namespace = javaScriptEnabled ? "import-live" : "import-plain";
      const paste = async (text: string) => {
        const path = `/ns/${namespace}/import-templates`;
        await (javaScriptEnabled ? open(page, path) : page.goto(path));
        await field(page, "YAML or JSON").fill(text);
        if (!javaScriptEnabled) await press(page, "Update preview");
      };
      await createNamespace(page, namespace);
      await paste("kind: [");
      await expect(field(page, "YAML or JSON")).toHaveAccessibleDescription(/line 1/i);

      await paste(PROFILE);
      await expect(region(page, "Template tuning")).toContainText(/Fine-tuning.*new.*cpu 2 to 8.*Lost.*visibility/s);
      expect(names("configmaps", namespace)).not.toContain("tuning");
      await press(page, "Import");
      await expect(page.getByRole("row", { name: "Fine-tuning" })).toContainText("1 × A100 80 GB · 4 CPU · 16 GiB");

      await paste(PROFILE.replace("defaultCount: 4", "defaultCount: 6"));
      await press(page, "Import");
      await expect(region(page, "Changes")).toContainText(/-.*4.*\+.*6/s);
      expect(storedTemplate(namespace, "tuning").cpu).toBe("4");
      await press(page, "Update");
      await expect(page).toHaveURL(`/ns/${namespace}/templates`);
      expect(storedTemplate(namespace, "tuning").cpu).toBe("6");
    });
  });
}

test("an export of one namespace is uploaded to another", async ({ page }) => {
  await createNamespace(page, "export-from");
  await createNamespace(page, "export-to");
  createTemplate("export-from", "moved", { cpu: "3", "berth.description": "Two\nlines" });
  await open(page, "/ns/export-from/templates");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export all" }).click();
  const file = await (await download).path();

  await open(page, "/ns/export-to/import-templates");
  await page.getByLabel("Upload a file").setInputFiles(file);
  await expect(region(page, "Template moved")).toContainText("3 CPU");
  await press(page, "Import");
  await expect(page).toHaveURL("/ns/export-to/templates");
  expect(storedTemplate("export-to", "moved")).toMatchObject({ cpu: "3", "berth.description": "Two\nlines" });
});
