import { execFileSync } from "node:child_process";

import { createMember, kubectl } from "../support/cluster";
import { freeOrigin, serveAt } from "../support/serve";
import { expect, field, live, press, region, test } from "../support/test";

const NAMESPACE = "token-team";

let berth: string;
let token: string;
let stop: () => Promise<void>;

test.use({ expectedStatus: 401 });

test.beforeAll(async () => {
  kubectl("create", "namespace", NAMESPACE);
  createMember(NAMESPACE, "member");
  token = execFileSync("kubectl", ["create", "token", "member", "--namespace", NAMESPACE], { encoding: "utf8" }).trim();
  berth = await freeOrigin();
  stop = await serveAt(berth, { BERTH_AUTH: "token" });
});

test.afterAll(async () => {
  await stop();
  kubectl("delete", "namespace", NAMESPACE, "--wait=false");
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a pasted token leads to the page that was asked for, until its owner signs out", async ({ page }) => {
      const wanted = `${berth}/ns/${NAMESPACE}/launch?kind=job`;
      const paste = async (text: string) => {
        if (javaScriptEnabled) await live(page);
        await field(page, "Kubernetes token").fill(text);
        await press(page, "Sign in");
      };
      await page.goto(wanted);
      await paste("wrong");
      await expect(page.getByRole("alert")).toContainText("does not accept this token");
      await paste(token);
      await expect(region(page, "Account")).toContainText(`system:serviceaccount:${NAMESPACE}:member`);
      await expect(page).toHaveURL(wanted);
      expect(await page.content()).not.toContain(token);

      if (javaScriptEnabled) await live(page);
      await press(page, "Sign out");
      await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sign in to Berth");
      await paste(token);
      await expect(page).toHaveURL(`${berth}/ns/${NAMESPACE}/overview`);
    });
  });
}
