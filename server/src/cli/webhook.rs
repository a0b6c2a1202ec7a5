//! The webhook's flags, and `berth webhook-config`.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, ensure};
use axum::http::Uri;
use berth_model::names;
use berth_workloads::webhook::{
    configuration::{Address, Configuration, DEFAULT_OWN_NAMESPACE, DEFAULT_TIMEOUT_SECONDS},
    proof::Secret,
};
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use super::{
    options::{bind, namespace, resolve},
    output::ObjectOutput,
    source::read_text,
};
use crate::web::{Certificate, Listener};

#[derive(Args)]
pub struct OwnNamespace {
    /// The namespace that Berth runs in, which the webhook never touches
    #[arg(
        long,
        env = "BERTH_OWN_NAMESPACE",
        value_name = "NS",
        default_value = DEFAULT_OWN_NAMESPACE,
        value_parser = namespace
    )]
    pub own_namespace: String,
}

#[derive(Args)]
pub struct WebhookOptions {
    /// Serve the admission webhook over TLS on this address, which need not be loopback
    #[arg(long, env = "BERTH_WEBHOOK_LISTEN", value_name = "ADDR", requires_all = ["webhook_cert", "webhook_key"])]
    webhook_listen: Option<String>,
    /// The webhook's certificate chain in PEM, read again when it changes
    #[arg(long, env = "BERTH_WEBHOOK_CERT", value_name = "FILE", requires = "webhook_listen")]
    webhook_cert: Option<PathBuf>,
    /// Its private key, likewise
    #[arg(long, env = "BERTH_WEBHOOK_KEY", value_name = "FILE", requires = "webhook_listen")]
    webhook_key: Option<PathBuf>,
    /// Also demand a client certificate from this authority, in PEM, where the API server has one
    #[arg(long, env = "BERTH_WEBHOOK_CLIENT_CA", value_name = "FILE", requires = "webhook_listen")]
    webhook_client_ca: Option<PathBuf>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("address").required(true)))]
pub struct WebhookConfig {
    /// Where the API server reaches the webhook, as https://HOST:PORT
    #[arg(long, group = "address", value_parser = url)]
    url: Option<Address>,
    /// Or the Service in front of it. The port is 443 unless given
    #[arg(long, group = "address", value_name = "NS/NAME[:PORT]", value_parser = service)]
    service: Option<Address>,
    /// The certificates that sign the webhook's, in PEM [default: none, for an injector to fill in]
    #[arg(long, value_name = "FILE")]
    ca_bundle: Option<PathBuf>,
    /// What becomes of a request when Berth gives no answer
    #[arg(long, value_name = "POLICY", default_value = "Ignore", ignore_case = true)]
    failure_policy: FailurePolicy,
    /// How long the API server waits for an answer
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = DEFAULT_TIMEOUT_SECONDS,
        value_parser = value_parser!(u8).range(1..=30)
    )]
    timeout: u8,
    /// Also send the workloads of a kind that a WorkloadKind declares. May be repeated
    #[arg(long = "kind", value_name = "PLURAL.GROUP", value_parser = declared)]
    declared: Vec<String>,
    #[command(flatten)]
    own: OwnNamespace,
    #[command(flatten)]
    output: ObjectOutput,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "verbatim")]
enum FailurePolicy {
    /// It passes as it is
    Ignore,
    /// It is denied
    Fail,
}

impl WebhookOptions {
    pub fn is_on(&self) -> bool {
        self.webhook_listen.is_some()
    }

    pub async fn load(self) -> anyhow::Result<Option<(Vec<SocketAddr>, Certificate)>> {
        let (Some(listen), Some(chain), Some(key)) = (self.webhook_listen, self.webhook_cert, self.webhook_key) else {
            return Ok(None);
        };
        let certificate = Certificate::load(chain, key, self.webhook_client_ca).await;
        let certificate = certificate.context("the webhook has no certificate")?;
        Ok(Some((resolve("--webhook-listen", &listen).await?, certificate)))
    }

    pub async fn bind(self) -> anyhow::Result<Option<Listener>> {
        let Some((addresses, certificate)) = self.load().await? else { return Ok(None) };
        Ok(Some(Listener::with_tls(bind("--webhook-listen", &addresses).await?, certificate)))
    }
}

impl WebhookConfig {
    pub fn run(self) -> anyhow::Result<()> {
        let read = |file: PathBuf| {
            let pem = read_text(&file)?;
            ensure!(
                !pem.contains("PRIVATE KEY"),
                "{} holds a private key, which must not be published",
                file.display()
            );
            ensure!(pem.contains("BEGIN CERTIFICATE"), "{} holds no certificate in PEM", file.display());
            Ok(pem.into_bytes())
        };
        let configuration = Configuration {
            address: self.url.or(self.service).context("give --url or --service")?,
            secret: new_secret()?,
            ca_bundle: self.ca_bundle.map(read).transpose()?,
            fails_closed: self.failure_policy == FailurePolicy::Fail,
            timeout_seconds: self.timeout,
            own_namespace: self.own.own_namespace,
            declared: self.declared,
        };
        self.output.print(&configuration.manifest())
    }
}

pub fn new_secret() -> anyhow::Result<Secret> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| anyhow::anyhow!("cannot make the webhook's secret: {error}"))?;
    Ok(Secret::new(random))
}

fn url(text: &str) -> Result<Address, &'static str> {
    let is_plain = text.parse::<Uri>().is_ok_and(|url| url.scheme_str() == Some("https") && url.path() == "/");
    let is_plain = is_plain && !text.contains(['?', '#', '@']);
    is_plain.then(|| Address::Url(text.to_owned())).ok_or("it is not like https://berth.example:8443")
}

fn declared(text: &str) -> Result<String, &'static str> {
    let is_custom = text.split_once('.').is_some_and(|(_, group)| berth_k8s::is_custom_group(group));
    (is_custom && names::subdomain(text).is_ok())
        .then(|| text.to_owned())
        .ok_or("it is not like simulations.example.com")
}

fn service(text: &str) -> Result<Address, String> {
    let (home, rest) = text.split_once('/').ok_or("it is not like berth/berth-webhook:443")?;
    let (name, port) = rest.split_once(':').unwrap_or((rest, "443"));
    names::service_name(name, 63)?;
    let port = port.parse().ok().filter(|port| *port > 0).ok_or("the port is not from 1 to 65535")?;
    Ok(Address::Service { namespace: namespace(home)?, name: name.to_owned(), port })
}
