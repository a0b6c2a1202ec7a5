import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";

import type { Frame, Locator, Page } from "@playwright/test";

import { create, createTemplate, kubectl, stored } from "../support/cluster";
import { serveBerth, serveHost, type Site } from "../support/embedding";
import { chooseTemplate, expect, field, live, press, region, test } from "../support/test";

const TEAM = "embedded";
const [LIGHT, DARK] = ["rgb(246, 247, 249)", "rgb(14, 17, 22)"];

let berth: Site, host: Site, stranger: Site;

test.use({
  // The frame's first page has no credentials.
  expectedStatus: 401,
  launchOptions: { executablePath: process.env.CHROMIUM, args: ["--test-third-party-cookie-phaseout"] },
});

test.beforeAll(async ({ request }) => {
  create({ apiVersion: "v1", kind: "Namespace", metadata: { name: TEAM } });
  for (const name of ["first", "second"]) createTemplate(TEAM, name);
  kubectl("create", "serviceaccount", "console", "--namespace", TEAM);
  for (const namespace of ["default", TEAM]) {
    kubectl("create", "rolebinding", "console", "-n", namespace, "--clusterrole=cluster-admin", `--serviceaccount=${TEAM}:console`);
  }
  [host, stranger] = await Promise.all([serveHost(() => berth.url), serveHost(() => berth.url)]);
  berth = await serveBerth("--auth", "token", "--base-path", "/tools/berth", "--frame-ancestors", `'self',${host.url}`);
  await expect.poll(async () => (await request.get(`${berth.url}/readyz`)).status()).toBe(200);
});

test.afterAll(async () => {
  await Promise.all([berth.stop(), host.stop(), stranger.stop()]);
});

function newToken(): string {
  return execFileSync("kubectl", ["create", "token", "console", "--namespace", TEAM], { encoding: "utf8" }).trim();
}

async function framed(page: Page): Promise<Frame> {
  await expect(page.frameLocator("iframe").locator("body[data-live]")).toBeAttached();
  const [frame] = page.mainFrame().childFrames();
  if (!frame) throw new Error("The page has no frame.");
  return frame;
}

/** Fills in one of the example host's forms. */
async function tell(page: Page, form: "token" | "namespace" | "page" | "theme", value: string): Promise<void> {
  const input = page.locator(`form[name=${form}] [name=value]`);
  await (form === "theme" ? input.selectOption(value) : input.fill(value));
  await page.locator(`form[name=${form}] button`).click();
}

async function heard(page: Page, event: object): Promise<void> {
  const lines = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  const events = async () => (await lines.allTextContents()).map((line): unknown => JSON.parse(line));
  await expect.poll(events).toContainEqual({ berth: 1, ...event });
}

/** Opens the example host with one of the team's pages in its frame, and gives the frame's body. */
async function openSignedIn(page: Page, path: string): Promise<Locator> {
  await page.goto(host.url);
  await heard(page, { type: "ready" });
  await tell(page, "namespace", TEAM);
  await tell(page, "page", path);
  await heard(page, { type: "navigated", path: `/ns/${TEAM}/${path}`, namespace: TEAM });
  await tell(page, "token", newToken());
  return (await framed(page)).locator("body");
}

/** Resolves once Berth's own listener, which was added earlier, has had the next message. */
async function afterNextMessage(target: Page | Frame, send: () => Promise<unknown>): Promise<void> {
  const arrival = await target.evaluateHandle(() => ({
    done: new Promise((resolve) => { addEventListener("message", () => { setTimeout(resolve); }, { once: true }); }),
  }));
  await send();
  await arrival.evaluate(async ({ done }) => { await done; });
}

test("a host on another site signs in, steers Berth and hears of a launch", async ({ page }) => {
  const token = newToken();
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(host.url);
  const frame = await framed(page);
  const body = frame.locator("body");
  const loadedAt = await frame.evaluate(() => performance.timeOrigin);

  await test.step("the frame has no cookies, no navigation and no data", async () => {
    expect(await frame.evaluate(() => ((document.cookie = "a=b; SameSite=None; Secure"), document.cookie))).toBe("");
    await expect(body.getByRole("heading", { level: 1 })).toHaveText(/sign in/i);
    await expect(body.getByRole("navigation", { name: "Pages" })).toHaveCount(0);
  });

  await test.step("token, namespace and theme", async () => {
    await tell(page, "token", token);
    await expect(body.getByRole("heading", { level: 1 })).toHaveText("Launch");
    await expect(body.getByText("simulated nodes")).toBeVisible();
    await tell(page, "namespace", TEAM);
    await heard(page, { type: "navigated", path: `/ns/${TEAM}/launch`, namespace: TEAM });
    await expect(body).toHaveCSS("background-color", LIGHT);
    await tell(page, "theme", "dark");
    await expect(body).toHaveCSS("background-color", DARK);
  });

  await test.step("launch, with the token renewed halfway", async () => {
    await body.getByRole("link", { name: "Job", exact: true }).click();
    await field(region(body, "Job"), "Name").fill("from-console");
    await chooseTemplate(region(body, "Job"), "first");
    await heard(page, { type: "template-chosen", namespace: TEAM, template: "first", field: "template" });
    const renewed = newToken();
    await tell(page, "token", renewed);
    await page.waitForRequest((request) => request.headers().authorization === `Bearer ${renewed}`);
    await press(body, "Launch");
    await heard(page, { type: "submitted", objects: [{ kind: "Job", namespace: TEAM, name: "from-console", effect: "create" }] });
    await expect(region(body, "Receipt")).toContainText("Job from-console");
    expect(stored(TEAM, "job/from-console", ".metadata.name")).toBe("from-console");
    expect(frame.url().replace(/wrote=[^&]*&/, "")).toBe(`${berth.url}/ns/${TEAM}/workloads/Job/from-console?embed=1`);
  });

  await test.step("the frame fits the page", async () => {
    await expect.poll(() => frame.evaluate(() => innerHeight - document.body.offsetHeight)).toBe(0);
  });

  await test.step("the token was only ever in memory, and can be taken back", async () => {
    expect(await frame.evaluate(() => performance.timeOrigin)).toBe(loadedAt);
    expect(requests.filter((url) => url.includes(token) || !(url.startsWith(berth.url) || url.startsWith(host.url)))).toEqual([]);
    expect(await frame.content()).not.toContain(token);
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await tell(page, "token", "");
    await expect(body.getByRole("heading", { level: 1 })).toHaveText(/sign in/i);
  });
});

test("an export, a link and a new document all work with the host's token", async ({ page }) => {
  const body = await openSignedIn(page, "templates");
  const download = page.waitForEvent("download");
  await body.getByRole("link", { name: "Export all" }).click();
  expect((await download).suggestedFilename()).toBe("templates.yaml");
  expect(await readFile(await (await download).path(), "utf8")).toContain("name: second");

  await tell(page, "page", "templates/missing");
  await body.getByRole("link", { name: "Go to the start page" }).click();
  await expect(body.getByRole("heading", { level: 1 })).toHaveText("Overview");
  await expect.poll(async () => (await framed(page)).url()).toBe(`${berth.url}/ns/${TEAM}/overview?embed=1`);

  await (await framed(page)).goto(`${berth.url}/ns/${TEAM}/templates?embed=1`);
  await expect(body.getByRole("link", { name: "Export all" })).toBeVisible();
});

test("the picker and the forecast work alone", async ({ page }) => {
  const body = await openSignedIn(page, "widgets/templates");
  await expect(body.getByRole("radiogroup")).toBeVisible();
  await chooseTemplate(region(body, "Templates"), "second");
  await heard(page, { type: "template-chosen", namespace: TEAM, template: "second", field: "template" });

  await tell(page, "page", "widgets/forecast?template=second&pods=3");
  await expect(region(body, "Verdict")).toContainText("fits");
  await expect(region(body, "Verdict")).toContainText("3 pods");
  await tell(page, "page", "widgets/forecast?template=second&pods=many");
  await expect(body).toContainText("pods:");
});

test("a widget that fails leads nowhere else", async ({ page }) => {
  const body = await openSignedIn(page, "widgets/forecast?template=second&pods=many");
  await expect(body).toContainText("pods:");
  await expect(body.getByRole("main").getByRole("link")).toHaveText(["Try again"]);
});

test("messages that are sent together all take effect, in any order", async ({ page }) => {
  const token = { type: "token", token: newToken() };
  const [team, dark] = [{ type: "namespace", namespace: TEAM }, { type: "theme", theme: "dark" }];
  const templates = { type: "navigate", path: "/ns/default/templates" };
  const cases: [object[], string, string][] = [
    [[team, dark, token], `${TEAM}/launch`, "Launch"],
    [[token, dark, team], `${TEAM}/launch`, "Launch"],
    [[templates, team, token, dark], `${TEAM}/templates`, "Templates"],
    [[dark, team, templates, token], "default/templates", "Templates"],
    [[team, token, { ...team, namespace: "default" }, dark], "default/launch", "Launch"],
  ];
  for (const [messages, place, title] of cases) {
    await page.goto(host.url);
    await heard(page, { type: "ready" });
    const frame = await framed(page);
    await page.evaluate(([all, origin]) => {
      for (const message of all) frames[0]?.postMessage({ berth: 1, ...message }, origin);
    }, [messages, new URL(berth.url).origin] as const);
    await expect(frame.getByRole("heading", { level: 1 })).toHaveText(title);
    await expect(frame.locator("html")).not.toHaveAttribute("data-busy");
    await expect(frame.locator("main")).toHaveAttribute("data-place", `/ns/${place}`);
    await expect(frame.locator("body")).toHaveCSS("background-color", DARK);
  }
});

test("the host can navigate to a workload, and hears when its token is refused", async ({ page }) => {
  kubectl("create", "job", "linked", "--image", "busybox", "--namespace", TEAM);
  const body = await openSignedIn(page, "workloads/Job/linked");
  await expect(body.getByRole("heading", { level: 1 })).toContainText("linked");
  await expect(page.getByRole("list", { name: "Events" })).not.toContainText("token-refused");
  await tell(page, "token", "expired");
  await heard(page, { type: "token-refused" });
});

test("the host hears when a suggestion changes the template", async ({ page }) => {
  createTemplate(TEAM, "vast", { cpu: "1000" });
  const body = await openSignedIn(page, "launch?kind=job&template=vast");
  await body.getByRole("button", { name: /^Apply: Use the template first/ }).click();
  await heard(page, { type: "template-chosen", namespace: TEAM, template: "first", field: "template" });
  kubectl("delete", "configmap", "vast", "--namespace", TEAM);
});

test("a path that is not one of Berth's pages is refused", async ({ page }) => {
  await openSignedIn(page, "templates");
  await tell(page, "page", "../../../healthz");
  await heard(page, { type: "refused", reason: "path: Give one like /ns/default/launch." });
  expect((await framed(page)).url()).toBe(`${berth.url}/ns/${TEAM}/templates?embed=1`);
});

test("a host that is not listed cannot frame Berth", async ({ context }) => {
  // A page of its own, because the refusal is logged.
  const page = await context.newPage();
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(stranger.url);
  await refusal;
  await expect(page.frameLocator("iframe").getByRole("main")).toHaveCount(0);
});

test("only a listed parent can send a token", async ({ context }) => {
  const page = await context.newPage();
  const address = `${berth.url}/ns/${TEAM}/templates?embed=1`;
  const message = { berth: 1, type: "token", token: newToken() };
  const origin = new URL(address).origin;
  const signed: string[] = [];
  context.on("request", (request) => { if (request.headers().authorization) signed.push(request.url()); });
  const hasNoToken = async (target: Page | Frame) => {
    // A token that was taken would load the page again, and that request would be over by the end of this one.
    await target.evaluate(() => fetch(location.href, { headers: { "berth-live": "visit" } }).then((reply) => reply.text()));
    expect(signed).toEqual([]);
    await expect(target.getByRole("heading", { level: 1 })).toHaveText(/sign in/i);
  };

  for (const [who, opener] of [["a stranger", stranger], ["the host", host]] as const) {
    await test.step(`not ${who} through window.open`, async () => {
      await page.goto(`${opener.url}/blank`);
      const [popup, handle] = await Promise.all([page.waitForEvent("popup"), page.evaluateHandle((url) => [open(url)], address)]);
      await live(popup);
      await afterNextMessage(popup, () => handle.evaluate(([to], it) => to?.postMessage(it.message, it.origin), { message, origin }));
      await hasNoToken(popup);
      await popup.close();
    });
  }

  await test.step("not another frame of the host's origin", async () => {
    await page.setContent(`<iframe src="${address}"></iframe><iframe name="other" src="/blank"></iframe>`);
    const [frame, other] = page.mainFrame().childFrames() as [Frame, Frame];
    await expect(frame.locator("body[data-live]")).toBeAttached();
    await afterNextMessage(frame, () => other.evaluate((it) => parent[0]?.postMessage(it.message, it.origin), { message, origin }));
    await hasNoToken(frame);
  });

  await test.step("not a stranger who frames it because a proxy has dropped the policy", async () => {
    await page.route(address, async (route) => {
      await route.fulfill({ contentType: "text/html", body: await (await route.fetch()).text() });
    });
    await context.grantPermissions(["local-network-access"]);
    await page.goto(`${stranger.url}/blank`);
    await page.setContent(`<iframe src="${address}"></iframe>`);
    const frame = await framed(page);
    await afterNextMessage(frame, () => page.evaluate((it) => frames[0]?.postMessage(it.message, it.origin), { message, origin }));
    await hasNoToken(frame);
  });
});

test("Kubeflow's dashboard chooses the namespace in place of Berth's picker", async ({ page }) => {
  // The dashboard shares Berth's origin, behind a proxy that adds the credentials.
  const dashboard = new URL("/_/berth", berth.url).href;
  await page.setExtraHTTPHeaders({ authorization: `Bearer ${newToken()}` });
  // That page is plain text, so Chromium looks for an icon at the root.
  await page.route("**/favicon.ico", (route) => route.fulfill({ status: 204 }));
  await page.goto(new URL("/healthz", berth.url).href);
  await page.route(dashboard, (route) => route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }));
  await page.context().grantPermissions(["local-network-access"]);
  await page.goto(dashboard);
  const greeting = await page.evaluate((src) => {
    document.body.append(Object.assign(document.createElement("iframe"), { src, width: 1200, height: 800 }));
    return new Promise((resolve) => {
      addEventListener("message", ({ data }: MessageEvent<object>) => { if (!("berth" in data)) resolve(data); });
    });
  }, `${berth.url}/ns/default/templates`);
  expect(greeting).toEqual({ type: "iframe-connected" });

  const frame = await framed(page);
  const picker = frame.getByText("Namespace:");
  await expect(picker).toBeVisible();
  await page.evaluate((value) => {
    frames[0]?.postMessage({ type: "parent-connected", value: null }, origin);
    frames[0]?.postMessage({ type: "namespace-selected", value }, origin);
  }, TEAM);
  await expect(frame.getByRole("row", { name: "second" })).toBeVisible();
  await expect(picker).toBeHidden();
  await expect(frame.getByRole("navigation", { name: "Pages" })).toBeVisible();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("redirects, links and posts keep the base path and the appearance", async ({ page }) => {
    const kept = "embed=1&theme=dark";
    await page.setExtraHTTPHeaders({ authorization: `Bearer ${newToken()}` });
    await page.goto(`${berth.url}?${kept}`);
    await expect(page).toHaveURL(`${berth.url}/ns/default/overview?${kept}`);

    for (const section of ["launch", "workloads", "templates", "templates/first", "policy", "queues", "history"]) {
      await page.goto(`${berth.url}/ns/${TEAM}/${section}?${kept}`);
      for (const link of await page.locator('a[href^="/"]:not([download])').all()) {
        await expect(link).toHaveAttribute("href", new RegExp(`^/tools/berth/[^?]*\\?([^?]*&)?${kept}$`));
      }
    }

    await page.goto(`${berth.url}/ns/${TEAM}/launch?${kept}`);
    await page.getByRole("link", { name: "Job", exact: true }).click();
    await field(region(page, "Job"), "Name").fill("plain");
    await press(page, "Launch");
    await expect(page).toHaveURL(new RegExp(`^${berth.url}/ns/${TEAM}/workloads/Job/plain\\?wrote=[^&]+&${kept}$`));
    await expect(page.getByRole("navigation", { name: "Pages" })).toHaveCount(0);
    await expect(page.locator("body")).toHaveCSS("background-color", DARK);
  });
});
