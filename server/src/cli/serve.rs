use std::{num::NonZeroU16, time::Duration};

use anyhow::Context;
use berth_cluster::AddressPattern;
use berth_portal::{Domain, Duties, Prometheus, Settings};
use berth_store::Store;
use clap::Args;
use jiff::SignedDuration;
use reqwest::Url;

use super::{
    clusters::{self, ClusterOptions, ServedOptions, Target},
    options::{DatabaseOptions, ListenOptions, MetricsOptions},
    sign_in::SignInOptions,
    webhook::{OwnNamespace, WebhookOptions},
};
use crate::web;

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    served: ServedOptions,
    #[command(flatten)]
    pub listen: ListenOptions,
    #[command(flatten)]
    pub metrics: MetricsOptions,
    #[command(flatten)]
    pub database: DatabaseOptions,
    /// How long the history keeps an entry, as in 90d [default: for ever]
    #[arg(long, env = "BERTH_HISTORY_RETENTION", value_name = "DAYS", value_parser = days)]
    history_retention: Option<Duration>,
    /// Whether a Lease picks the replica that runs the controllers [default: true with PostgreSQL]
    #[arg(long, env = "BERTH_LEADER_ELECT", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    leader_elect: Option<bool>,
    #[command(flatten)]
    embedding: web::Embedding,
    #[command(flatten)]
    limits: web::Limits,
    /// The domain under which each opened workload gets a host, as apps.example.net [default: localhost, on loopback]
    #[arg(long, env = "BERTH_OPEN_DOMAIN", value_name = "DOMAIN")]
    open_domain: Option<Domain>,
    /// Where Berth reaches the Service of a workload that is opened
    #[arg(long, env = "BERTH_SERVICE_ADDRESS", value_name = "URL", default_value = AddressPattern::IN_CLUSTER)]
    service_address: AddressPattern,
    /// Where it reaches a Ray cluster's head service, also for job submissions [default: as any other Service]
    #[arg(long, env = "BERTH_RAY_DASHBOARD", value_name = "URL")]
    ray_dashboard: Option<AddressPattern>,
    /// A Prometheus with NVIDIA's DCGM metrics, which tells which GPUs are idle
    #[arg(long, env = "BERTH_PROMETHEUS_URL", value_name = "URL", hide_env_values = true)]
    prometheus_url: Option<String>,
    /// How long a GPU has to do nothing to count as idle
    #[arg(long, env = "BERTH_IDLE_AFTER", value_name = "TIME", default_value = "15m", value_parser = idle_time)]
    idle_after: Duration,
    /// A webhook that takes Slack's messages, and is told when workloads start, fail, are preempted or near their limit
    #[arg(long, env = "BERTH_NOTIFY_URL", value_name = "URL", hide_env_values = true)]
    notify_url: Option<String>,
    #[command(flatten)]
    pub webhook: WebhookOptions,
    #[command(flatten)]
    own: OwnNamespace,
    #[command(flatten)]
    pub sign_in: SignInOptions,
}

impl Serve {
    pub fn elects_leader(&self) -> bool {
        self.leader_elect.unwrap_or_else(|| self.database.database.as_deref().is_some_and(Store::is_shared))
    }

    pub fn targets(&self) -> anyhow::Result<Vec<Target>> {
        let prometheus = web_address("--prometheus-url", self.prometheus_url.clone())?;
        let settings = Settings {
            service_address: Some(self.service_address.clone()),
            ray_dashboard: self.ray_dashboard.clone(),
            own_namespace: self.own.own_namespace.clone(),
            prometheus: prometheus.map(|url| Prometheus { url, idle_after: self.idle_after }),
            acting: None,
        };
        self.served.targets(&self.cluster, settings, self.idle_after)
    }

    pub async fn run(self) -> anyhow::Result<()> {
        let (by_election, targets) = (self.elects_leader(), self.targets()?);
        let notify = web_address("--notify-url", self.notify_url)?;
        let sign_in = self.sign_in.set_up().await?;
        let listeners = web::Listeners {
            site: self.listen.bind(&sign_in).await?,
            webhook: self.webhook.bind().await?,
            metrics: self.metrics.bind().await?,
        };
        let portal = clusters::portal(targets, self.database.open().await?, self.open_domain).await?;
        portal.take_up(&Duties { by_election, retention: self.history_retention, notify });
        let stop = web::withdrawn(portal.clone());
        println!("Berth is at http://{}{}", listeners.site.address()?, self.embedding.base_path);
        if let Some(webhook) = &listeners.webhook {
            println!("Its webhook is at https://{}", webhook.address()?);
        }
        if let Some(metrics) = &listeners.metrics {
            println!("Its metrics are at http://{}/metrics", metrics.address()?);
        }
        web::serve(listeners, portal, sign_in, self.embedding, self.limits, stop).await
    }
}

/// It may hold a secret, which clap would repeat in its message. A Secret's value often ends in a line break.
pub(super) fn web_address(flag: &str, text: Option<String>) -> anyhow::Result<Option<Url>> {
    let parse = |text: String| Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let given = text.filter(|text| !text.trim().is_empty());
    given
        .map(|text| parse(text).with_context(|| format!("{flag} is not a URL that starts with http:// or https://")))
        .transpose()
}

fn idle_time(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse::<SignedDuration>().ok().filter(|time| (1..=86_400).contains(&time.as_secs()));
    time.map(SignedDuration::unsigned_abs).ok_or("use a time from 1s to 24h, as in 15m")
}

/// No other unit is taken: someone who means months by `6m` would lose all but the last minutes.
fn days(text: &str) -> Result<Duration, &'static str> {
    let days = text.strip_suffix('d').and_then(|number| number.parse::<NonZeroU16>().ok());
    days.map(|days| Duration::from_hours(24 * u64::from(days.get()))).ok_or("use a number of days from 1d to 65535d")
}
