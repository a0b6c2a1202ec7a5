import { get } from "../support/cluster";
import { chooseTemplate, createNamespace, expect, field, open, press, region, test } from "../support/test";

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 400 });

    test("an amount outside the template's range is refused at its field, and one within it is launched", async ({ page }) => {
      const namespace = javaScriptEnabled ? "range-live" : "range-plain";
      const path = `/ns/${namespace}/launch?kind=job&template=notebook`;
      await createNamespace(page, namespace);
      await (javaScriptEnabled ? open(page, path) : page.goto(path));
      await field(page, "Name").fill("sized");
      const cpu = field(page, "CPU cores");
      await expect(cpu).toHaveValue("4");
      await expect(cpu).toHaveAccessibleDescription("1 to 8");

      await cpu.fill("9");
      if (javaScriptEnabled) await expect(page.getByRole("button", { name: "Launch", exact: true })).toBeDisabled();
      else await press(page, "Launch");
      await expect(cpu).toHaveAccessibleDescription("This template allows 1 to 8.");
      await expect(cpu).toHaveValue("9");
      expect(get(namespace, "jobs", "--output", "name")).toEqual([]);

      await cpu.fill("1500m");
      await press(page, "Launch");
      await expect(region(page, "Pod sets")).toContainText("current revision");
      const [stored] = get(namespace, "job/sized", "--output", "jsonpath={.spec.template.spec.containers[0].resources}");
      const amounts = { cpu: "1500m", memory: "8Gi" };
      expect(JSON.parse(stored ?? "")).toEqual({ requests: amounts, limits: amounts });
    });
  });
}

test("each pod set has its own amounts, which do not pass to another template", async ({ page }) => {
  await open(page, "/ns/default/launch?template=notebook");
  const [head, workers] = [region(page, "Head"), region(page, "Worker group 1")];
  await field(head, "CPU cores").fill("3");
  await field(workers, "CPU cores").fill("5");
  await chooseTemplate(workers, "a100");
  await expect(field(workers, "CPU cores")).toHaveValue("8");
  await field(workers, "GPUs").fill("2");

  await page.getByRole("heading", { name: "YAML" }).click();
  await expect(page.locator("#as-yaml")).toContainText(/headGroupSpec.*cpu: .3.*workerGroupSpecs.*nvidia.com\/gpu: .2/s);
  await expect(page.locator("#as-yaml")).not.toContainText(/cpu: .5/);
  await chooseTemplate(workers, "small");
  await expect(field(workers, "CPU cores")).toBeHidden();
});
