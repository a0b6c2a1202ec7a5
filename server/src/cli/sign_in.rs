//! The flags of `--auth`. A secret is never a flag's value, which every process could read.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail, ensure};
use axum::http::HeaderName;
use berth_model::hosts::is_loopback;
use clap::{Args, ValueEnum};
use ipnet::IpNet;
use openidconnect::{ClientId, ClientSecret, IssuerUrl, url::Url};

use crate::web::auth::{
    ClaimMapping, Cookies, ListedGroups, Mode, Naming, OfflineAccess, Oidc, PassToken, Proxy, Registration,
    SharedSecret, SignIn,
};

const SHORTEST_PROXY_SECRET: usize = 16;

#[derive(Args)]
#[command(next_help_heading = "Sign-in")]
pub struct SignInOptions {
    /// How people sign in
    #[arg(long, env = "BERTH_AUTH", value_name = "MODE", default_value = "none")]
    pub auth: Auth,
    /// Where browsers reach Berth, without the base path, as https://berth.example
    #[arg(long, env = "BERTH_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    public_url: Option<Url>,
    /// Leave out a person's other groups when impersonating them. Repeat it, or give one on each line [default: all]
    #[arg(long, env = "BERTH_IMPERSONATE_GROUP", value_name = "NAME", value_delimiter = '\n')]
    impersonate_group: Vec<String>,
    #[command(flatten)]
    oidc: OidcOptions,
    #[command(flatten)]
    proxy: ProxyOptions,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Auth {
    /// No one does: Berth stays on loopback and acts with its own credentials
    None,
    /// With a Kubernetes bearer token
    Token,
    /// At an OpenID Connect provider
    Oidc,
    /// At a proxy in front of Berth, which names them in a header
    Proxy,
}

/// How Berth makes a person's requests, which decides the rights that it needs.
#[derive(Clone, Copy)]
pub enum Acting {
    AsItself,
    WithPastedToken,
    /// The provider's, or the one that the proxy sends.
    WithPassedToken,
    ByImpersonation {
        has_groups: bool,
        tries_token: bool,
    },
}

#[derive(Args)]
struct OidcOptions {
    /// The provider, exactly as its tokens name it
    #[arg(long, env = "BERTH_OIDC_ISSUER_URL", value_name = "URL", value_parser = issuer)]
    oidc_issuer_url: Option<IssuerUrl>,
    /// Berth's client at the provider, and the audience that ID tokens must have
    #[arg(long, env = "BERTH_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// A file with the client's secret [default: $BERTH_OIDC_CLIENT_SECRET, or a public client]
    #[arg(long, env = "BERTH_OIDC_CLIENT_SECRET_FILE", value_name = "FILE")]
    oidc_client_secret_file: Option<PathBuf>,
    /// The scopes to ask for beside openid
    #[arg(
        long,
        env = "BERTH_OIDC_SCOPES",
        value_name = "SCOPES",
        value_delimiter = ',',
        default_value = "email,profile"
    )]
    oidc_scopes: Vec<String>,
    /// The claim with the user's name
    #[arg(long, env = "BERTH_OIDC_USERNAME_CLAIM", value_name = "CLAIM", default_value = "sub")]
    oidc_username_claim: String,
    /// Put before each user's name; - for nothing [default: ISSUER#, or nothing for the claim email]
    #[arg(long, env = "BERTH_OIDC_USERNAME_PREFIX", value_name = "PREFIX")]
    oidc_username_prefix: Option<String>,
    /// The claim with the user's groups
    #[arg(long, env = "BERTH_OIDC_GROUPS_CLAIM", value_name = "CLAIM")]
    oidc_groups_claim: Option<String>,
    /// Put before each group's name
    #[arg(long, env = "BERTH_OIDC_GROUPS_PREFIX", value_name = "PREFIX")]
    oidc_groups_prefix: Option<String>,
    /// Whether Berth acts with a person's ID token, and not by impersonation [default: where the API server takes it]
    #[arg(long, env = "BERTH_OIDC_PASS_TOKEN", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    oidc_pass_token: Option<bool>,
    /// How to ask for the scope offline_access, without which many providers give no refresh token
    #[arg(long, env = "BERTH_OIDC_OFFLINE_ACCESS", value_name = "HOW", default_value = "ask")]
    oidc_offline_access: OfflineAccess,
}

// The headers have no defaults: one that the proxy does not overwrite would be the client's to choose.
#[derive(Args)]
struct ProxyOptions {
    /// The header with a token that the API server takes, such as Authorization. Berth then impersonates no one
    #[arg(long, env = "BERTH_PROXY_TOKEN_HEADER", value_name = "NAME")]
    #[arg(conflicts_with_all = ["proxy_user_header", "proxy_user_prefix", "proxy_groups_header"])]
    proxy_token_header: Option<HeaderName>,
    /// The header with the user's name, such as X-Forwarded-Email or kubeflow-userid
    #[arg(long, env = "BERTH_PROXY_USER_HEADER", value_name = "NAME")]
    proxy_user_header: Option<HeaderName>,
    /// What the proxy puts before each name, to be taken off
    #[arg(long, env = "BERTH_PROXY_USER_PREFIX", value_name = "PREFIX")]
    proxy_user_prefix: Option<String>,
    /// The header with the user's groups, between commas
    #[arg(long, env = "BERTH_PROXY_GROUPS_HEADER", value_name = "NAME")]
    proxy_groups_header: Option<HeaderName>,
    /// The addresses or networks that the proxy connects from
    #[arg(long, env = "BERTH_PROXY_PEERS", value_name = "CIDRS", value_delimiter = ',', value_parser = network)]
    proxy_peers: Vec<IpNet>,
    /// A file with the secret that the proxy sends as X-Berth-Proxy-Secret [default: $BERTH_PROXY_SECRET]
    #[arg(long, env = "BERTH_PROXY_SECRET_FILE", value_name = "FILE")]
    proxy_secret_file: Option<PathBuf>,
}

impl SignInOptions {
    pub fn acting(&self) -> Acting {
        let Self { oidc, proxy, .. } = self;
        match self.auth {
            Auth::None => Acting::AsItself,
            Auth::Token => Acting::WithPastedToken,
            Auth::Oidc if oidc.oidc_pass_token == Some(true) => Acting::WithPassedToken,
            Auth::Proxy if proxy.proxy_token_header.is_some() => Acting::WithPassedToken,
            Auth::Oidc => Acting::ByImpersonation {
                has_groups: oidc.oidc_groups_claim.is_some(),
                tries_token: oidc.oidc_pass_token.is_none(),
            },
            Auth::Proxy => {
                Acting::ByImpersonation { has_groups: proxy.proxy_groups_header.is_some(), tries_token: false }
            }
        }
    }

    pub async fn set_up(self) -> anyhow::Result<SignIn> {
        let cookies = Cookies { over_plain_http: self.public_url.as_ref().is_some_and(|url| url.scheme() == "http") };
        let groups = ListedGroups(self.impersonate_group);
        let has_proxy = self.proxy.proxy_user_header.is_some() || self.proxy.proxy_token_header.is_some();
        let mode = match self.auth {
            Auth::None if self.oidc.oidc_issuer_url.is_some() || has_proxy => {
                bail!("sign-in is set up but not turned on: add --auth oidc or --auth proxy")
            }
            Auth::None => Mode::None,
            Auth::Token => Mode::Token,
            Auth::Oidc => Mode::Oidc(Arc::new(self.oidc.discover(self.public_url, groups).await?)),
            Auth::Proxy => Mode::Proxy(Box::new(self.proxy.trust(groups)?)),
        };
        Ok(SignIn { mode, cookies })
    }
}

impl OidcOptions {
    async fn discover(self, origin: Option<Url>, listed_groups: ListedGroups) -> anyhow::Result<Oidc> {
        let secret = secret(self.oidc_client_secret_file.as_deref(), "BERTH_OIDC_CLIENT_SECRET")?;
        let registration = Registration {
            issuer: self.oidc_issuer_url.context("--auth oidc needs --oidc-issuer-url")?,
            client_id: ClientId::new(self.oidc_client_id.context("--auth oidc needs --oidc-client-id")?),
            client_secret: secret.map(ClientSecret::new),
            scopes: self.oidc_scopes,
            offline_access: self.oidc_offline_access,
            origin: origin.context("--auth oidc needs --public-url, to which the provider sends people back")?,
        };
        let prefix = self.oidc_username_prefix.as_deref();
        let names = ClaimMapping {
            user_prefix: ClaimMapping::user_prefix(prefix, &self.oidc_username_claim, registration.issuer.as_str()),
            user_claim: self.oidc_username_claim,
            groups_claim: self.oidc_groups_claim,
            groups_prefix: self.oidc_groups_prefix.unwrap_or_default(),
            listed_groups,
        };
        let pass_token = match self.oidc_pass_token {
            None => PassToken::WhereAccepted,
            Some(true) => PassToken::Always,
            Some(false) => PassToken::Never,
        };
        Oidc::discover(registration, names, pass_token).await
    }
}

impl ProxyOptions {
    fn trust(self, listed_groups: ListedGroups) -> anyhow::Result<Proxy> {
        let secret = secret(self.proxy_secret_file.as_deref(), "BERTH_PROXY_SECRET")?;
        ensure!(
            secret.is_some() || !self.proxy_peers.is_empty(),
            "--auth proxy believes no one until it has --proxy-peers or --proxy-secret-file"
        );
        ensure!(
            secret.as_ref().is_none_or(|secret| secret.len() >= SHORTEST_PROXY_SECRET),
            "the proxy's secret needs at least {SHORTEST_PROXY_SECRET} characters"
        );
        let naming = match self.proxy_token_header {
            Some(header) => Naming::Token(header),
            None => Naming::Names {
                user_header: self
                    .proxy_user_header
                    .context("--auth proxy needs --proxy-user-header or --proxy-token-header")?,
                user_prefix: self.proxy_user_prefix.unwrap_or_default(),
                groups_header: self.proxy_groups_header,
                listed_groups,
            },
        };
        Ok(Proxy { naming, peers: self.proxy_peers, secret: secret.as_deref().map(SharedSecret::new) })
    }
}

fn secret(file: Option<&Path>, variable: &str) -> anyhow::Result<Option<String>> {
    let read = |file: &Path| std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()));
    let text = file.map(read).transpose()?.or_else(|| std::env::var(variable).ok());
    Ok(text.map(|text| text.trim().to_owned()))
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.parse::<IpNet>().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    let network = network.map_err(|_| "this is not like 10.0.0.7 or 10.0.0.0/24")?;
    if network.prefix_len() == 0 { Err("this would let anyone claim any name") } else { Ok(network) }
}

fn origin(text: &str) -> Result<Url, String> {
    let url = protected(text)?;
    let is_origin = url.as_str().strip_suffix('/') == Some(url.origin().ascii_serialization().as_str());
    if is_origin { Ok(url) } else { Err("give only the scheme, host and port; a path goes in --base-path".to_owned()) }
}

/// Keeps the text as it is, since tokens must match it to the letter.
fn issuer(text: &str) -> Result<IssuerUrl, String> {
    protected(text)?;
    IssuerUrl::new(text.to_owned()).map_err(|error| error.to_string())
}

/// An address to which credentials may travel.
fn protected(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| error.to_string())?;
    let is_protected = url.scheme() == "https" || (url.scheme() == "http" && url.host_str().is_some_and(is_loopback));
    if is_protected { Ok(url) } else { Err("this must be https, or http on loopback".to_owned()) }
}
