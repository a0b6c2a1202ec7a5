import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { PAGES } from "../support/pages";
import { expect, open, test } from "../support/test";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const MOST_CODE_BYTES = 450_000;

async function violations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).withTags(WCAG_22_AA).setLegacyMode().analyze();
  return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`));
}

for (const address of PAGES) {
  test(`${address} is accessible in both themes, fits a phone, and asks no other host`, async ({ page, baseURL }) => {
    const origins = new Set<string>();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await open(page, address);
    await expect(page.locator("#excuse"), "it is the page, and no refusal").toHaveCount(0);
    await page.evaluate(() => {
      for (const fold of document.querySelectorAll("main details:not(.menu, .confirm)")) fold.setAttribute("open", "");
    });
    expect.soft(await violations(page), "light").toEqual([]);

    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 400, height: 800 });
    expect.soft(await violations(page), "dark, at 400 px").toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
    expect([...origins]).toEqual([baseURL]);
  });
}

test("the palette is accessible", async ({ page }) => {
  await open(page, "/ns/default/queues");
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("dialog").getByRole("link").first()).toBeVisible();
  expect(await violations(page)).toEqual([]);
});

test("the HTML names every asset, and they are small, compressed and cached by their content", async ({ page }) => {
  await open(page, "/ns/default/launch");
  const named = await page.locator("link[href], script[src]").evaluateAll((tags) => tags.map((tag) => tag.getAttribute("href") ?? tag.getAttribute("src")));
  const loaded = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .map(({ name, encodedBodySize }) => ({ path: new URL(name).pathname, bytes: encodedBodySize }))
      .filter(({ path }) => path.startsWith("/assets/")),
  );
  expect(loaded.map(({ path }) => path.split(".").pop())).toEqual(expect.arrayContaining(["css", "js", "wasm", "woff2"]));
  const code = loaded.filter(({ path }) => /\.(js|wasm)$/.test(path));
  expect(code.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(MOST_CODE_BYTES);
  for (const { path } of loaded) {
    expect(named).toContain(path);
    expect(path).toMatch(/-[0-9a-f]{16}\./);
    expect((await page.request.get(path)).headers()["cache-control"]).toContain("immutable");
  }
});
