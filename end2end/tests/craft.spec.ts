import { execFileSync } from "node:child_process";

import { kubectl, stored, storedTemplate } from "../support/cluster";
import { createNamespace, expect, field, live, open, press, region, test } from "../support/test";

test("the palette finds a template and leads to it, by keyboard", async ({ page }) => {
  await open(page, "/ns/team-vision/launch");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("a100");
  const found = page.getByRole("dialog").getByRole("link");
  await expect(found.first()).toHaveText("a100 Template");
  await page.keyboard.press("ArrowDown");
  await expect(found.first()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/templates\/a100$/);
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Launch");
});

test("a search narrows a list as one types, and lives in the address", async ({ page }) => {
  await open(page, "/ns/team-vision/templates");
  await page.keyboard.press("/");
  await page.keyboard.type("a100");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.reload();
  await expect(page.getByRole("row")).toHaveCount(2);

  await live(page);
  await field(page, "Find a template").fill("nothing like it");
  await page.getByRole("link", { name: "Show all" }).click();
  await expect(field(page, "Find a template")).toHaveValue("");
});

test("a launch form lives in the address, without what may be secret", async ({ page }) => {
  await open(page, "/ns/default/launch?kind=job");
  await press(page, "Add variable");
  await field(page, "Variable").fill("KEY");
  await field(page, "Value").fill("hunter2");
  await field(page, "Pods at a time").fill("3");
  await expect(page).toHaveURL(/pods=3/);
  expect(page.url()).not.toContain("hunter2");

  await page.reload();
  await expect(field(page, "Pods at a time")).toHaveValue("3");
  await expect(region(page, "Verdict")).toContainText("3 pods");
});

test("a chosen theme is there from the first paint of the next page", async ({ page }) => {
  await open(page, "/ns/default/templates");
  await page.getByRole("radiogroup", { name: "Theme" }).getByText("dark").click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await (await page.request.get("/ns/default/queues")).text()).toContain('data-theme="dark"');
});

test("a lost connection is shown, keeps the page, and mends itself", async ({ context }) => {
  // The browser logs each request that fails, so this page is not the one that must keep its console clean.
  const page = await context.newPage();
  await open(page, "/ns/default/launch?kind=job");
  await context.setOffline(true);
  await field(page, "Pods at a time").fill("3");
  await expect(page.getByRole("alert")).toContainText("Berth does not answer");
  await expect(region(page, "Verdict")).toContainText("The pod would start now");

  await context.setOffline(false);
  await expect(region(page, "Verdict")).toContainText("All 3 pods");
  await expect(page.getByRole("alert")).toBeHidden();
});

for (const how of ["curl", "CLI"]) {
  test(`what each form copies as ${how} does what the form would`, async ({ page, context }, info) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const name = `copied-${how.toLowerCase()}`;
    await createNamespace(page, name);
    const run = async (holding: string) => {
      await page.getByText("Copy as YAML, curl or CLI").click();
      const block = page.getByRole("group", { name: how, exact: true });
      await expect(block).toContainText(holding);
      await press(block, "Copy");
      await expect(block).toContainText("Copied");
      const script = await page.evaluate(() => navigator.clipboard.readText());
      execFileSync("sh", ["-c", `berth() { "$BERTH" "$@"; }\n${script}`], { stdio: "pipe", env: { ...process.env, XDG_DATA_HOME: info.outputDir } });
    };

    await open(page, `/ns/${name}/new-template`);
    await field(page, "Name").fill("tiny");
    await field(page, "Description").fill("it's $HOME");
    await run("$HOME");
    expect(JSON.stringify(storedTemplate(name, "tiny"))).toContain("$HOME");

    await open(page, `/ns/${name}/policy`);
    await field(page, "Label").fill("pool");
    await field(page, "Value").fill("general");
    await run("general");
    expect(stored(name, `namespace/${name}`, ".metadata.annotations")).toContain("general");

    await open(page, `/ns/${name}/launch?kind=job&template=tiny`);
    await field(page, "Name").fill("from-a-shell");
    await run("from-a-shell");
    expect(stored(name, "job/from-a-shell", ".metadata.name")).toContain("from-a-shell");

    await open(page, `/ns/${name}/new-rule`);
    await field(page, "Name").fill(name);
    await field(page, "Namespace selector").fill("nobody=here");
    await run("nobody");
    kubectl("delete", "placementrule", name);
  });
}
