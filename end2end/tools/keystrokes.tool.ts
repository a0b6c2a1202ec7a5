import { field, open, test } from "../support/test";

const KEYSTROKES = 100;

/** Prints one line for each keystroke: the milliseconds until the frame that shows its forecast, and a bare round trip. */
test("keystrokes", async ({ page }) => {
  test.setTimeout(600_000);
  await open(page, process.env.BERTH_PAGE ?? "");
  const pods = field(page, "Pods at a time");
  for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
    const digit = String(3 + (stroke % 7));
    await pods.selectText();
    const timer = await page.evaluateHandle((digit) => {
      const shown = new Promise<number>((resolve) => {
        let pressed = 0;
        document.addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
        const observer = new MutationObserver(() => {
          if (!document.querySelector(".verdict h2")?.textContent.includes(`${digit} pods`)) return;
          observer.disconnect();
          // A task that is queued in a frame's callback runs once that frame is painted.
          requestAnimationFrame(() => setTimeout(() => { resolve(performance.now() - pressed); }));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      });
      return { shown };
    }, digit);
    await page.keyboard.press(digit);
    const forecast = await timer.evaluate(({ shown }) => shown);
    const baseline = await page.evaluate(async () => {
      const start = performance.now();
      await (await fetch("/healthz")).text();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - start;
    });
    process.stdout.write(`${String(forecast)} ${String(baseline)}\n`);
  }
});
