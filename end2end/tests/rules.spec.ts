import { createRule, createTemplate, kubectl, stored } from "../support/cluster";
import { createNamespace, expect, field, goTo, open, press, region, test } from "../support/test";

const NAME_LABEL = "kubernetes.io/metadata.name";

function spec(rule: string, path: string): string {
  return stored("default", `placementrule/${rule}`, `.spec${path}`);
}

function only(namespace: string): object {
  return { namespaceSelector: { matchLabels: { [NAME_LABEL]: namespace } } };
}

test("a rule's conflict is previewed, and the saved rule shows on the launch page", async ({ page }) => {
  const namespace = "rules-made";
  await createNamespace(page, namespace);
  createTemplate(namespace, "steady", { node_selector: JSON.stringify({ pool: "general" }) });
  await open(page, `/ns/${namespace}/rules`);
  await page.getByRole("link", { name: "New rule" }).click();
  await field(page, "Name").fill("made");
  await field(page, "Namespace selector").fill(`${NAME_LABEL}=${namespace}`);
  await expect(region(page, "Reach")).toContainText(`Reaches 1 namespace${namespace}`);
  await field(page, "Label").fill("pool");
  await field(page, "Value").fill("arm64");
  await expect(region(page, "Conflicts")).toContainText('pool is "general" in template steady and "arm64" in rule made');
  expect(spec("made", "")).toBe("");

  await field(page, "Label").fill("topology.kubernetes.io/region");
  await field(page, "Value").fill("eu-west");
  await expect(region(page, "Conflicts")).toContainText("no conflict");
  await press(page, "Create rule");
  await expect(region(page, "Rule made")).toContainText("topology.kubernetes.io/region=eu-west");

  await goTo(page, "Launch");
  await expect(region(page, "Sources").getByRole("row", { name: "region=eu-west" })).toContainText("rule · made");
});

test("a rule whose selector matches no node says that nothing could start", async ({ page }) => {
  await open(page, "/ns/default/new-rule");
  await field(page, "Label").fill("pool");
  await field(page, "Value").fill("arm");
  await expect(region(page, "Nodes")).toContainText(/Selects 0 of \d+ nodes.*no pod that the rule applies to could start/);
  await field(page, "Value").fill("h100");
  await expect(region(page, "Nodes")).toHaveText(/and 1 pool that can grow$/);
  await field(page, "Value").fill("a100");
  await expect(region(page, "Nodes")).toHaveText(/^Selects 4 of \d+ nodes$/);
});

test("a reserved taint may be tolerated only in the rule's namespaces", async ({ page }) => {
  await createNamespace(page, "rules-owner");
  await open(page, "/ns/default/new-rule");
  await field(page, "Name").fill("reserving");
  await field(page, "Namespace selector").fill(`${NAME_LABEL}=rules-owner`);
  await press(page, "Reserve a taint");
  await field(page, "Taint").fill("owner=rules:NoSchedule");
  await press(page, "Create rule");
  await expect(region(page, "Rule reserving")).toContainText("Reservesowner=rules:NoSchedule");

  const pod = { tolerations: [{ key: "owner", operator: "Exists" }], containers: [{ name: "main", image: "busybox" }] };
  const verdicts = { default: /conflict.*reserved for other namespaces.* rule reserving/, "rules-owner": /would start now/ };
  for (const [namespace, verdict] of Object.entries(verdicts)) {
    await open(page, `/ns/${namespace}/launch?kind=yaml`);
    await field(page, "YAML or JSON").fill(JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "guest" }, spec: pod }));
    await expect(region(page, "Verdict")).toContainText(verdict);
  }

  await goTo(page, "Rules");
  await region(page, "Rule reserving").getByText("Delete…").click();
  await press(page, "Delete rule");
  await expect(region(page, "Rule reserving")).toBeHidden();
  expect(spec("reserving", "")).toBe("");
});

test("deleting a rule asks first, and names the check that would go inactive", async ({ page }) => {
  await open(page, "/ns/default/rules");
  const rule = region(page, "Rule research-budget");
  await rule.getByText("Delete…").click();
  await expect(region(page, "Changes")).toContainText(/AdmissionChecks go inactive.*research-budget/);
  expect(spec("research-budget", ".when")).toBe("Admission");
});

test("a rule that Helm owns gets the manifest to copy", async ({ page }) => {
  createRule("owned", only("nowhere"), { "meta.helm.sh/release-name": "rules" });
  await open(page, "/ns/default/rules/owned");
  await field(page, "Pod sets").fill("head");
  await expect(region(page, "Owner")).toContainText(/Helm owns this rule.*podSets:\s+- head/s);
  await expect(region(page, "Changes")).toContainText(/\+.*head/);
  await field(page, "Label").fill("pool");
  await field(page, "Value").fill("arm64");
  await press(page, "Reserve a taint");
  await expect(region(page, "Changes")).toContainText(/\+\s+pool: arm64/);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false, expectedStatus: /400|409/ });

  test("a rule is previewed, corrected, saved and deleted", async ({ page }) => {
    await page.goto("/ns/default/new-rule");
    await field(page, "Name").fill("plain");
    await field(page, "Namespace selector").fill(`${NAME_LABEL}=team-edge`);
    await field(page, "Label").fill("pool");
    await field(page, "Value").fill("general");
    await press(page, "Update preview");
    await expect(region(page, "Conflicts")).toContainText('"arm64" in namespace team-edge');

    await field(page, "Value").fill("arm64");
    await press(page, "Reserve a taint");
    await field(page, "Taint").fill("edge");
    await page.getByRole("switch", { name: "Require room" }).check();
    await field(page, "Seconds between tries").fill("soon");
    await press(page, "Create rule");
    await expect(field(page, "Seconds between tries")).toHaveAccessibleDescription(/whole number/);
    await field(page, "Seconds between tries").fill("45");
    await press(page, "Create rule");
    await expect(page).toHaveURL("/ns/default/rules");
    expect(JSON.parse(spec("plain", ""))).toMatchObject({
      updates: { nodeSelector: { pool: "arm64" } },
      reservedTaints: [{ key: "edge" }],
      requireRoom: true,
      retryAfterSeconds: 45,
    });

    await region(page, "Rule plain").getByText("Delete…").click();
    await press(page, "Delete rule");
    await expect(region(page, "Rule plain")).toBeHidden();
    expect(spec("plain", "")).toBe("");
  });
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, expectedStatus: 409 });

    test("the second of two people to save a rule keeps what was typed, and chooses", async ({ page }) => {
      const name = javaScriptEnabled ? "raced-live" : "raced-plain";
      createRule(name, only("nowhere"));
      await (javaScriptEnabled ? open(page, `/ns/default/rules/${name}`) : page.goto(`/ns/default/rules/${name}`));
      await field(page, "Pod sets").fill("mine");
      kubectl("patch", "placementrule", name, "--type", "merge", "--patch", '{"spec":{"podSets":["theirs"]}}');

      await press(page, "Save rule");
      await expect(page.getByRole("alert")).toContainText("changed by someone else");
      await expect(region(page, "Newer rule")).toContainText(/-.*theirs[^]*\+.*mine/);
      expect(spec(name, ".podSets[*]")).toBe("theirs");

      await field(page, "Replace it with mine when I save").check();
      await press(page, "Save rule");
      await expect(page).toHaveURL("/ns/default/rules");
      expect(spec(name, ".podSets[*]")).toBe("mine");
    });
  });
}
