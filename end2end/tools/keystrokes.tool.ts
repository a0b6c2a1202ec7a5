import type { Locator, Page } from "@playwright/test";

import { field, open, test } from "../support/test";

const KEYSTROKES = 100;

/** The milliseconds from a key going down until the frame in which `selector` has `text`, or just the next frame. */
async function time(page: Page, input: Locator, key: string, awaited?: { selector: string; text: string }): Promise<number> {
  await input.selectText();
  const timer = await page.evaluateHandle((awaited) => {
    const shown = new Promise<number>((resolve) => {
      let pressed = 0;
      // A task that is queued in a frame's callback runs once that frame is painted.
      const stop = () => requestAnimationFrame(() => setTimeout(() => { resolve(performance.now() - pressed); }));
      const observer = new MutationObserver(() => {
        if (!awaited || !document.querySelector(awaited.selector)?.textContent.includes(awaited.text)) return;
        observer.disconnect();
        stop();
      });
      document.addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
      if (awaited) observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      else document.addEventListener("input", stop, { once: true });
    });
    return { shown };
  }, awaited);
  await page.keyboard.press(key);
  return timer.evaluate(({ shown }) => shown);
}

/** Prints one line for each round: a bare round trip, a bare keystroke, a field's error, and a forecast. */
test("keystrokes", async ({ page }) => {
  test.setTimeout(600_000);
  await open(page, process.env.BERTH_PAGE ?? "");
  await page.evaluate(() => { document.querySelector(".sidebar")?.append(Object.assign(document.createElement("input"), { id: "bare", value: "0" })); });
  const pods = field(page, "Pods at a time");
  for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
    const digit = String(3 + (stroke % 7));
    const paused = page.waitForResponse("**/fn/preview_launch");
    const mistake = await time(page, pods, "x", { selector: "#pods-error", text: "whole number" });
    await (await paused).finished();
    const forecast = await time(page, pods, digit, { selector: ".verdict h2", text: `${digit} pods` });
    const bare = await time(page, page.locator("#bare"), digit);
    const trip = await page.evaluate(async () => {
      const start = performance.now();
      await (await fetch("/healthz")).text();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - start;
    });
    process.stdout.write(`${[trip, bare, mistake, forecast].join(" ")}\n`);
  }
});
