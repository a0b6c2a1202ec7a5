import { freeOrigin, serveAt } from "../support/serve";
import { expect, field, live, press, test } from "../support/test";

// A browser trusts loopback as it does TLS, so Berth gets another name.
const args = ["--host-resolver-rules=MAP berth.test 127.0.0.1", "--no-proxy-server"];
test.use({ expectedStatus: 401, launchOptions: { executablePath: process.env.CHROMIUM, args } });

test("over plain HTTP the login says why it cannot work, before and after a token is pasted", async ({ page }) => {
  const origin = await freeOrigin();
  const stop = await serveAt(origin, { BERTH_AUTH: "token", BERTH_PUBLIC_URL: "https://berth.test" });
  try {
    await page.goto(origin);
    await expect(field(page, "Kubernetes token")).toBeVisible();
    await expect(page.getByRole("alert")).toBeHidden();

    await page.goto(origin.replace("127.0.0.1", "berth.test"));
    await expect(page.getByRole("alert")).toContainText("This page came over plain HTTP");
    await live(page);
    await field(page, "Kubernetes token").fill("any");
    await press(page, "Sign in");
    await expect(field(page, "Kubernetes token")).toBeEmpty();
    await expect(page.getByRole("alert")).toContainText("Open Berth at an https address");
  } finally {
    await stop();
  }
});
