import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import type { Page } from "@playwright/test";

import { kubectl } from "../support/cluster";
import { CLIENT_SECRET, OpenIdProvider, signInAs } from "../support/provider";
import { freeOrigin, serveAt } from "../support/serve";
import { expect, field, live, press, region, test } from "../support/test";

const NAMESPACE = "oidc-team";
const BASE_PATH = "/tools/berth";

let berth: string;
let provider: OpenIdProvider;
let stop: () => Promise<void>;
let variables: Record<string, string>;
let folder: string;

test.use({ expectedStatus: 401 });

test.beforeAll(async () => {
  kubectl("create", "namespace", NAMESPACE);
  kubectl("create", "rolebinding", "makers", "--namespace", NAMESPACE, "--clusterrole", "cluster-admin", "--group", "id:makers");
  const origin = await freeOrigin();
  berth = origin + BASE_PATH;
  provider = await OpenIdProvider.start(await freeOrigin(), berth);
  folder = mkdtempSync(join(tmpdir(), "berth-logins-"));
  variables = {
    BERTH_DATABASE: `sqlite://${folder}/berth.db`,
    BERTH_AUTH: "oidc",
    BERTH_BASE_PATH: BASE_PATH,
    BERTH_OIDC_ISSUER_URL: provider.issuer,
    BERTH_OIDC_CLIENT_ID: "berth",
    BERTH_OIDC_CLIENT_SECRET: CLIENT_SECRET,
    BERTH_OIDC_SCOPES: "email,groups",
    BERTH_OIDC_USERNAME_CLAIM: "email",
    BERTH_OIDC_GROUPS_CLAIM: "groups",
    BERTH_OIDC_GROUPS_PREFIX: "id:",
  };
  stop = await serveAt(origin, variables);
});

test.afterEach(() => {
  Object.assign(provider, { lifetimeSeconds: 3600, givesRefreshTokens: false, refusesOfflineAccess: false, isDown: false });
});

test.afterAll(async () => {
  await stop();
  await provider.stop();
  rmSync(folder, { recursive: true });
  kubectl("delete", "namespace", NAMESPACE, "--wait=false");
});

async function signIn(page: Page, account: string, path = "templates"): Promise<void> {
  await page.goto(`${berth}/ns/${NAMESPACE}/${path}`);
  await live(page);
  await page.getByRole("link", { name: "Sign in", exact: true }).click();
  await signInAs(page, account);
  await expect(page).toHaveURL(`${berth}/ns/${NAMESPACE}/${path}`);
  await live(page);
}

/** The status of an API call, and its message if it has one. */
async function call(headers: Record<string, string>, replica = berth): Promise<string> {
  const reply = await fetch(`${replica}/apis/v1/namespaces/${NAMESPACE}/compute_templates`, { headers });
  const { message } = (await reply.json()) as { message?: string };
  return `${String(reply.status)} ${message ?? ""}`.trim();
}

const bearing = (token: string) => call({ authorization: `Bearer ${token}` });

async function loginOf(page: Page): Promise<{ cookie: string }> {
  const login = (await page.context().cookies()).find((cookie) => cookie.name === "berth-login");
  return { cookie: `berth-login=${login?.value ?? ""}` };
}

/** Without Berth's cookies, so that only the provider's own session decides. */
async function expectNoSessionAtProvider(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sign in to Berth");
  await page.context().clearCookies({ name: /^berth-/ });
  await page.getByRole("link", { name: "Sign in", exact: true }).click();
  await expect(field(page, "Account")).toBeVisible();
}

test("a group's member signs in, and signing out ends the session here and at the provider", async ({ page }) => {
  await signIn(page, "maker");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Templates");
  await expect(region(page, "Account")).toContainText("maker@id.example");
  const login = (await page.context().cookies()).find((cookie) => cookie.name === "berth-login");
  expect(login).toMatchObject({ httpOnly: true, sameSite: "Lax", path: BASE_PATH });
  const cookie = `berth-login=${login?.value ?? ""}`;
  expect(await call({ cookie })).toBe("200");

  await press(page, "Sign out");
  await press(page, "End session");
  await expectNoSessionAtProvider(page);
  expect(await call({ cookie })).toBe("401 Your session has ended.");
});

test("without a refresh token a session ends with its ID token, and what was typed stays", async ({ page }) => {
  provider.lifetimeSeconds = 15;
  await signIn(page, "maker", "new-template");
  await field(page, "Name").fill("half-done");
  await expect(page.getByText("You are signed out.")).toBeVisible({ timeout: 40_000 });
  await expect(field(page, "Name")).toHaveValue("half-done");
  await page.reload();
  await expect(page.getByRole("alert")).toHaveText("Your session has ended.");
});

for (const where of ["the page that was left open", "the login"]) {
  test(`signing out on ${where}, after the session has expired, ends the provider's`, async ({ page }) => {
    provider.lifetimeSeconds = 6;
    await signIn(page, "maker");
    await expect(page.getByText("You are signed out.")).toBeVisible();
    if (where === "the login") await page.reload();
    const leaving = page.waitForRequest(/\/session\/end\?.*id_token_hint=/, { timeout: 20_000 });
    await press(page, "Sign out");
    await leaving;
    await press(page, "End session");
    await expectNoSessionAtProvider(page);
  });
}

test("after a sign-out that the provider did not carry out, the next person is asked who they are", async ({ page }) => {
  await signIn(page, "maker");
  await press(page, "Sign out");
  await expect(page.getByRole("button", { name: "End session" })).toBeVisible();
  await signIn(page, "maker");
});

test("a session outlasts its ID tokens on two replicas at once, and an outage of the provider", async ({ page }) => {
  const origin = await freeOrigin();
  const stopSecond = await serveAt(origin, variables);
  try {
    Object.assign(provider, { lifetimeSeconds: 4, givesRefreshTokens: true, refreshTokens: [] });
    await signIn(page, "maker");
    const login = await loginOf(page);
    await page.goto("about:blank");
    const replicas = [berth, origin + BASE_PATH];
    while (provider.refreshTokens.length < 5) {
      const answers = await Promise.all(replicas.flatMap((at) => Array.from({ length: 6 }, () => call(login, at))));
      expect(new Set(answers)).toEqual(new Set(["200"]));
    }
    const stored = readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1")).join();
    expect(stored).toContain("term=");
    expect(provider.refreshTokens.filter((token) => stored.includes(token))).toEqual([]);

    provider.isDown = true;
    await expect.poll(() => call(login)).toMatch(/^503 /);
    provider.isDown = false;
    expect(await call(login)).toBe("200");

    await provider.revokeRefreshTokens();
    await expect.poll(() => call(login)).toBe("401 Your session has ended.");
  } finally {
    await stopSecond();
  }
});

test("a provider that refuses offline access is asked again without it", async ({ page }) => {
  provider.refusesOfflineAccess = true;
  const asked = page.waitForRequest(/scope=[^&]*offline_access/, { timeout: 20_000 });
  await signIn(page, "maker");
  await asked;
  await expect(region(page, "Account")).toContainText("maker@id.example");
});

test("an address that the provider has not verified signs no one in", async ({ page }) => {
  await signIn(page, "unverified");
  await expect(page.getByRole("alert")).toContainText("has not verified your email address");
});

test("an answer to another sign-in is refused", async ({ page }) => {
  await page.goto(`${berth}/auth/sign-in`);
  await page.goto(`${berth}/auth/callback?code=some&state=other`);
  await expect(page.getByRole("alert")).toContainText("was not started in this browser");
});

test("the APIs take an ID token only if it is for Berth, intact and current", async ({ page }) => {
  const token = await provider.idToken(page, "berth", "maker");
  const foreign = await provider.idToken(page, "another", "maker");
  expect(await bearing(token)).toBe("200");
  expect(await bearing(foreign)).toBe("401 The ID token is for another audience.");

  const [header = "", claims = ""] = token.split(".");
  const unsigned = Buffer.from('{"alg":"none"}').toString("base64url");
  for (const forged of [`${header}.${claims}.${foreign.split(".")[2] ?? ""}`, `${unsigned}.${claims}.`]) {
    expect(await bearing(forged)).toBe("401 The ID token is not signed by the provider.");
  }

  provider.lifetimeSeconds = 3;
  const brief = await provider.idToken(page, "berth", "maker");
  await expect.poll(() => bearing(brief)).toBe("401 The ID token has expired.");
});

test("a new signing key is picked up without a restart", async ({ page }) => {
  provider.rotateKey();
  const token = await provider.idToken(page, "berth", "maker");
  await expect.poll(() => bearing(token)).toBe("200");
});

test("someone outside the group is signed in but not allowed", async ({ page }) => {
  expect(await bearing(await provider.idToken(page, "berth", "outsider"))).toMatch(/^403 /);
});

test("a terminal signs in through the browser, with a login of its own", async ({ page }) => {
  const options = { env: { XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder }, encoding: "utf8" } as const;
  const program = process.env.BERTH ?? "berth";
  const login = spawn(program, ["login", berth, "--namespace", NAMESPACE], options);
  const [invitation] = (await once(createInterface(login.stderr), "line")) as [string];
  await page.goto(invitation.replace("Sign in at ", ""));
  await signInAs(page, "maker");
  const code = await page.getByLabel("Code").innerText();
  login.stdin.end(`${code}\n`);
  expect(await once(login, "exit")).toEqual([0, null]);
  expect((await promisify(execFile)(program, ["ls"], options)).stdout).toContain(`${NAMESPACE} has no workloads`);
  expect((await page.request.get(`${berth}/api/v1/me`)).status()).toBe(401);

  await promisify(execFile)(program, ["logout"], options);
  expect((await fetch(`${berth}/api/v1/me`, { headers: { authorization: `Bearer ${code}` } })).status).toBe(401);
});
