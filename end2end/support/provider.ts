import { createHash, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

import { field, press } from "./test";

export const CLIENT_SECRET = randomUUID();

/** Test accounts. Any other name has a verified address and no group. */
const CLAIMS: Record<string, object> = {
  maker: { groups: ["makers"] },
  unverified: { groups: ["makers"], email_verified: false },
};

// The package's own pages load a font from the internet.
const document = (body: string) => `<!DOCTYPE html><link rel="icon" href="data:,">${body}`;

/** A real OpenID provider on another site than Berth, with the clients `berth` and `another`. */
export class OpenIdProvider {
  /** Of the ID tokens that it issues from now on. */
  lifetimeSeconds = 3600;
  /** Whether a code also buys a refresh token. Each is good once, and its second use revokes the whole grant. */
  givesRefreshTokens = false;
  /** Whether it turns down a sign-in that asks for `offline_access`, although it lists that scope. */
  refusesOfflineAccess = false;
  /** Whether its token endpoint answers as a gateway does in an outage. */
  isDown = false;
  /** Those that it has given out. */
  refreshTokens: string[] = [];
  private provider: Provider;
  private readonly server = createServer((request, response) => void this.answer(request, response));

  private constructor(readonly issuer: string, private readonly berth: string) {
    this.provider = this.withNewKey();
  }

  static async start(origin: string, berth: string): Promise<OpenIdProvider> {
    const { port } = new URL(origin);
    const started = new OpenIdProvider(`http://localhost:${port}`, berth);
    await once(started.server.listen(Number(port), "127.0.0.1"), "listening");
    return started;
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
  }

  rotateKey(): void {
    this.provider = this.withNewKey();
  }

  async revokeRefreshTokens(): Promise<void> {
    for (const token of this.refreshTokens) await (await this.provider.RefreshToken.find(token))?.destroy();
  }

  /** Runs the code flow as a command-line client would. */
  async idToken(page: Page, client: string, account: string): Promise<string> {
    const [code_verifier, redirect_uri] = [randomUUID() + randomUUID(), `${this.issuer}/done`];
    const code_challenge = createHash("sha256").update(code_verifier).digest("base64url");
    const query = { client_id: client, response_type: "code", scope: "openid email groups", prompt: "login", redirect_uri };
    await page.goto(`${this.issuer}/auth?${String(new URLSearchParams({ ...query, code_challenge, code_challenge_method: "S256" }))}`);
    await signInAs(page, account);
    await page.waitForURL(`${redirect_uri}?*`);
    const code = new URL(page.url()).searchParams.get("code") ?? "";
    const reply = await fetch(`${this.issuer}/token`, {
      method: "POST",
      headers: { authorization: `Basic ${btoa(`${client}:${CLIENT_SECRET}`)}` },
      body: new URLSearchParams({ grant_type: "authorization_code", code, code_verifier, redirect_uri }),
    });
    return ((await reply.json()) as { id_token: string }).id_token;
  }

  private withNewKey(): Provider {
    const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
    const provider = new Provider(this.issuer, {
      jwks: { keys: [{ ...key, kid: randomUUID() }] },
      cookies: { keys: [CLIENT_SECRET] },
      clients: ["berth", "another"].map((client_id) => ({
        client_id,
        client_secret: CLIENT_SECRET,
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: [`${this.berth}/auth/callback`, `${this.issuer}/done`],
        post_logout_redirect_uris: [`${this.berth}/`],
      })),
      pkce: { required: () => true },
      claims: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
      issueRefreshToken: () => this.givesRefreshTokens,
      rotateRefreshToken: true,
      conformIdTokenClaims: false,
      ttl: { IdToken: () => this.lifetimeSeconds, AccessToken: 600, Grant: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@id.example`, email_verified: true, ...CLAIMS[sub] }),
      }),
      features: {
        devInteractions: { enabled: false },
        rpInitiatedLogout: {
          logoutSource: (context, form) => {
            context.body = document(`${form}<button form="op.logoutForm" name="logout" value="yes">End session</button>`);
          },
        },
      },
    });
    return provider.on("refresh_token.saved", (token) => this.refreshTokens.push(token.jti));
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? "", this.issuer);
    if (this.isDown && pathname === "/token") return void response.writeHead(502).end("Bad gateway");
    if (this.refusesOfflineAccess && searchParams.get("scope")?.includes("offline_access")) {
      const refusal = new URLSearchParams({ error: "invalid_scope", state: searchParams.get("state") ?? "" });
      return void response.writeHead(303, { location: `${this.berth}/auth/callback?${String(refusal)}` }).end();
    }
    if (!/^\/(interaction|done)/.test(request.url ?? "")) return this.provider.callback()(request, response);
    if (request.method === "GET") {
      const form = `<form method="post"><input name="account" aria-label="Account"><button>Continue</button></form>`;
      response.setHeader("content-type", "text/html").end(document(form));
      return;
    }
    const accountId = new URLSearchParams(await text(request)).get("account") ?? "";
    const { params } = await this.provider.interactionDetails(request, response);
    const grant = new this.provider.Grant({ accountId, clientId: params.client_id as string });
    grant.addOIDCScope(params.scope as string);
    await this.provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
  }
}

export async function signInAs(page: Page, account: string): Promise<void> {
  await field(page, "Account").fill(account);
  await press(page, "Continue");
}
