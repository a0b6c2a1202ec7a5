import { readFileSync } from "node:fs";

import { kubectl, stored } from "../support/cluster";
import { expect, field, goTo, launched, open, press, region, rowOf, test } from "../support/test";

const EXAMPLE = "../examples/simulation";

test.afterAll(() => {
  kubectl("delete", "--filename", `${EXAMPLE}/kind.yaml`, "--filename", `${EXAMPLE}/definition.yaml`);
});

test("a kind that is declared is launched with a template, and listed with its state", async ({ page }) => {
  kubectl("apply", "--filename", `${EXAMPLE}/definition.yaml`);
  await open(page, "/ns/default/launch?kind=yaml");
  await field(page, "YAML or JSON").fill(readFileSync(`${EXAMPLE}/tides.yaml`, "utf8"));
  await expect(page.getByText("An admin can declare the kind with a WorkloadKind")).toBeVisible();

  kubectl("apply", "--filename", `${EXAMPLE}/kind.yaml`);
  await field(page, "Template for every pod set").selectOption("small");
  await expect(region(page, "Verdict")).toContainText("would start now");
  await press(page, "Launch");
  await launched(page, "Simulation tides");
  await expect(region(page, "Pod sets")).toContainText("0 of 2 running");
  expect(stored("default", "simulation/tides", ".spec.shard.spec.containers[0].resources")).toContain("memory");

  await goTo(page, "Workloads");
  const row = rowOf(page, "Simulation tides");
  await expect(row).toContainText("pending");
  kubectl("patch", "simulation", "tides", "--type=merge", "--patch", '{"spec": {"paused": true}}');
  await expect(row).toContainText("stopped");
  kubectl("patch", "simulation", "tides", "--subresource=status", "--type=merge", "--patch", '{"status": {"phase": "Done"}}');
  await expect(row).toContainText("finished");
});
