import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { create, kubectl } from "./cluster";

export { expect };

/** Fails on any error or warning in the console. */
export const test = base.extend<{ expectedStatus: number | RegExp | undefined }>({
  // Chromium logs a page's own error status. A test that asks for such a page names the status here.
  expectedStatus: [undefined, { option: true }],
  page: async ({ page, expectedStatus, javaScriptEnabled }, use) => {
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      const status = /responded with a status of (\d+)/.exec(message.text())?.[1] ?? "";
      const isExpected = expectedStatus instanceof RegExp ? expectedStatus.test(status) : status === String(expectedStatus);
      // Without scripts nothing uses the preloaded wasm, which Chromium remarks on after a few seconds.
      if (!javaScriptEnabled && message.text().includes("preloaded using link preload")) return;
      if (["error", "warning"].includes(message.type()) && !isExpected) complaints.push(`${message.location().url}: ${message.text()}`);
    });
    await use(page);
    expect(complaints).toEqual([]);
  },
});

export async function live(page: Page): Promise<void> {
  await expect(page.locator("body[data-live]")).toBeAttached();
}

export async function open(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await live(page);
}

export async function createNamespace(page: Page, name: string, annotations: Record<string, string> = {}): Promise<void> {
  create({ apiVersion: "v1", kind: "Namespace", metadata: { name, annotations } });
  // Some pages ask the API server itself. This one has it only once the watch has, and so do all others.
  await expect.poll(async () => (await page.request.get(`/ns/${name}/fleet`)).status()).toBe(200);
}

export function region(within: Page | Locator, name: string): Locator {
  return within.getByRole("region", { name, exact: true });
}

export function field(within: Page | Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true });
}

/** A page takes no second press before the first is answered. */
export async function press(within: Page | Locator, name: string): Promise<void> {
  await expect(("page" in within ? within.page() : within).locator("html[data-busy]")).toHaveCount(0);
  await within.getByRole("button", { name, exact: true }).click();
}

const ENTRIES: Record<string, string | undefined> = {
  Fleet: "Capacity",
  Queues: "Capacity",
  Pools: "Capacity",
  "Who can run where": "Capacity",
  "Namespace policy": "Placement",
  Rules: "Placement",
};

export async function goTo(page: Page, section: string): Promise<void> {
  const entry = ENTRIES[section];
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: entry ?? section }).click();
  if (entry) await page.getByRole("navigation", { name: entry }).getByRole("link", { name: section }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(section);
  await expect(page.locator("html[data-busy]")).toHaveCount(0);
}

/** A launch has ended on the page of `workload`, which is like `Job train`. */
export async function launched(page: Page, workload: string): Promise<void> {
  await expect(region(page, "Receipt")).toContainText(workload);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(workload.replace(/^\S+ /, ""));
}

/** In the table of workloads. */
export function rowOf(page: Page, workload: string): Locator {
  return page.getByRole("row", { name: workload, exact: true });
}

export async function chooseTemplate(group: Locator, template: string): Promise<void> {
  if (await group.getByRole("radiogroup").isHidden()) await group.locator("summary").click();
  await group.locator(`input[value="${template}"]`).check();
}

/** Gives a file's tests a namespace that lasts as long as they do. */
export function withNamespace(name: string): void {
  test.beforeAll(async ({ browser }) => {
    const page = await browser.newPage();
    await createNamespace(page, name);
    await page.close();
  });

  test.afterAll(() => {
    kubectl("delete", "namespace", name, "--wait=false");
  });
}
