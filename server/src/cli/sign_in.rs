//! The flags of `--auth`. A secret is never a flag's value, which every process could read.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail, ensure};
use axum::http::HeaderName;
use clap::{Args, ValueEnum};
use ipnet::IpNet;
use openidconnect::{
    ClientId, ClientSecret, IssuerUrl,
    url::{Host, Url},
};

use crate::web::auth::{Cookies, Mode, Names, Oidc, Proxy, Registration, SharedSecret, SignIn};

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
}

// The headers have no defaults: one that the proxy does not overwrite would be the client's to choose.
#[derive(Args)]
struct ProxyOptions {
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
    pub async fn set_up(self) -> anyhow::Result<SignIn> {
        let cookies = Cookies { over_plain_http: self.public_url.as_ref().is_some_and(|url| url.scheme() == "http") };
        let mode = match self.auth {
            Auth::None if self.oidc.oidc_issuer_url.is_some() || self.proxy.proxy_user_header.is_some() => {
                bail!("sign-in is set up but not turned on: add --auth oidc or --auth proxy")
            }
            Auth::None => Mode::None,
            Auth::Token => Mode::Token,
            Auth::Oidc => Mode::Oidc(Arc::new(self.oidc.discover(self.public_url).await?)),
            Auth::Proxy => Mode::Proxy(Box::new(self.proxy.trust()?)),
        };
        Ok(SignIn { mode, cookies })
    }
}

impl OidcOptions {
    async fn discover(self, origin: Option<Url>) -> anyhow::Result<Oidc> {
        let secret = secret(self.oidc_client_secret_file.as_deref(), "BERTH_OIDC_CLIENT_SECRET")?;
        let registration = Registration {
            issuer: self.oidc_issuer_url.context("--auth oidc needs --oidc-issuer-url")?,
            client_id: ClientId::new(self.oidc_client_id.context("--auth oidc needs --oidc-client-id")?),
            client_secret: secret.map(ClientSecret::new),
            scopes: self.oidc_scopes,
            origin: origin.context("--auth oidc needs --public-url, to which the provider sends people back")?,
        };
        let prefix = self.oidc_username_prefix.as_deref();
        let names = Names {
            user_prefix: Names::user_prefix(prefix, &self.oidc_username_claim, registration.issuer.as_str()),
            user_claim: self.oidc_username_claim,
            groups_claim: self.oidc_groups_claim,
            groups_prefix: self.oidc_groups_prefix.unwrap_or_default(),
        };
        Oidc::discover(registration, names).await
    }
}

impl ProxyOptions {
    fn trust(self) -> anyhow::Result<Proxy> {
        let secret = secret(self.proxy_secret_file.as_deref(), "BERTH_PROXY_SECRET")?;
        ensure!(
            secret.is_some() || !self.proxy_peers.is_empty(),
            "--auth proxy believes no one until it has --proxy-peers or --proxy-secret-file"
        );
        ensure!(
            secret.as_ref().is_none_or(|secret| secret.len() >= SHORTEST_PROXY_SECRET),
            "the proxy's secret needs at least {SHORTEST_PROXY_SECRET} characters"
        );
        Ok(Proxy {
            user_header: self.proxy_user_header.context("--auth proxy needs --proxy-user-header")?,
            user_prefix: self.proxy_user_prefix.unwrap_or_default(),
            groups_header: self.proxy_groups_header,
            peers: self.proxy_peers,
            secret: secret.as_deref().map(SharedSecret::new),
        })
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
    let is_loopback = url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    });
    let is_protected = url.scheme() == "https" || (url.scheme() == "http" && is_loopback);
    if is_protected { Ok(url) } else { Err("this must be https, or http on loopback".to_owned()) }
}
