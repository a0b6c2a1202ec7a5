//! Flags that several commands share.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use berth_cluster::{Api, Feed, Kubeconfig, Stated};
use berth_k8s::{ClusterFacts, Object, Release};
use berth_model::names;
use berth_portal::{Portal, Settings};
use berth_store::Store;
use berth_workloads::snapshot_file;
use clap::Args;
use itertools::Itertools;
use tokio::net::{TcpListener, lookup_host};

use super::source::read_text;
use crate::web::{Listener, auth::SignIn};

const DATABASE_FILE: &str = "berth.db";

#[derive(Args)]
pub struct ClusterOptions {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, env = "BERTH_KUBECONFIG", value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: its current one]
    #[arg(long, env = "BERTH_CONTEXT")]
    context: Option<String>,
    /// Whether the API server runs the ExtendedResourceToleration plugin [default: found out by a dry run]
    #[arg(
        long,
        env = "BERTH_EXTENDED_RESOURCE_TOLERATION",
        value_name = "BOOL",
        num_args = 0..=1,
        default_missing_value = "true"
    )]
    extended_resource_toleration: Option<bool>,
    /// The release of Kubernetes whose rules forecasts follow, like 1.36 [default: the cluster's own]
    #[arg(long, env = "BERTH_KUBERNETES_VERSION", value_name = "VERSION")]
    kubernetes_version: Option<Release>,
    /// The namespace whose templates are offered to the others
    #[arg(long, env = "BERTH_CATALOG_NAMESPACE", value_name = "NS", value_parser = namespace)]
    catalog_namespace: Option<String>,
    /// kube-scheduler's configuration file, if it scores nodes otherwise than by default or has more profiles
    #[arg(long, env = "BERTH_SCHEDULER_CONFIG", value_name = "FILE", value_parser = scheduler_configuration)]
    scheduler_config: Option<Object>,
}

#[derive(Args)]
pub struct DatabaseOptions {
    /// Where the history is kept, as sqlite://PATH or postgres://USER@HOST/NAME [default: berth.db in your data folder]
    #[arg(long, env = "BERTH_DATABASE", value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
}

#[derive(Args)]
pub struct ListenOptions {
    /// The address to serve on, which without sign-in must be loopback; port 0 picks a free one
    #[arg(long, env = "BERTH_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8888")]
    listen: String,
}

#[derive(Args)]
pub struct MetricsOptions {
    /// Also serve /metrics on this address, without sign-in
    #[arg(long, env = "BERTH_METRICS_LISTEN", value_name = "ADDR")]
    metrics_listen: Option<String>,
}

impl ClusterOptions {
    pub fn is_named(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some()
    }

    pub fn stated(&self) -> Stated {
        Stated {
            facts: ClusterFacts::new(self.extended_resource_toleration, self.kubernetes_version),
            catalog: self.catalog_namespace.clone(),
            scheduler: self.scheduler_config.clone(),
        }
    }

    pub async fn portal(&self, store: Store, settings: Settings) -> anyhow::Result<Portal> {
        let api = self.connect().await?;
        Ok(Portal::new(api.clone(), Feed::start(&api, &self.stated()), store, &local_user(), settings))
    }

    pub async fn connect(&self) -> anyhow::Result<Api> {
        Ok(Kubeconfig { path: self.kubeconfig.clone(), context: self.context.clone() }.connect().await?)
    }
}

impl DatabaseOptions {
    pub async fn open(&self) -> anyhow::Result<Store> {
        let store = match &self.database {
            Some(url) => Store::connect(url).await,
            None => Store::open_file(&data_folder()?.join(DATABASE_FILE)).await,
        };
        store.context("cannot open the database (see --database, or run berth doctor)")
    }
}

impl ListenOptions {
    pub async fn addresses(&self, has_sign_in: bool) -> anyhow::Result<Vec<SocketAddr>> {
        let listen = &self.listen;
        let addresses = resolve("--listen", listen).await?;
        ensure!(
            has_sign_in || addresses.iter().all(|address| address.ip().is_loopback()),
            "refusing to listen on {listen}: without sign-in, anyone who reached it could act with your credentials \
             (see --auth)"
        );
        Ok(addresses)
    }

    pub async fn bind(&self, sign_in: &SignIn) -> anyhow::Result<Listener> {
        Ok(Listener::plain(bind("--listen", &self.addresses(sign_in.is_required()).await?).await?))
    }
}

impl MetricsOptions {
    pub async fn addresses(&self) -> anyhow::Result<Option<Vec<SocketAddr>>> {
        let Some(listen) = &self.metrics_listen else { return Ok(None) };
        resolve("--metrics-listen", listen).await.map(Some)
    }

    pub async fn bind(&self) -> anyhow::Result<Option<Listener>> {
        let Some(addresses) = self.addresses().await? else { return Ok(None) };
        Ok(Some(Listener::plain(bind("--metrics-listen", &addresses).await?)))
    }
}

pub async fn resolve(flag: &str, address: &str) -> anyhow::Result<Vec<SocketAddr>> {
    Ok(lookup_host(address).await.with_context(|| format!("{flag} {address} is not like 127.0.0.1:8888"))?.collect())
}

pub async fn bind(flag: &str, addresses: &[SocketAddr]) -> anyhow::Result<TcpListener> {
    let failure = || format!("cannot listen on {} (see {flag})", addresses.iter().format(" or "));
    TcpListener::bind(addresses).await.with_context(failure)
}

pub fn namespace(name: &str) -> Result<String, String> {
    names::dns_label(name, 63).map(|()| name.to_owned())
}

fn scheduler_configuration(path: &str) -> Result<Object, String> {
    let text = read_text(Path::new(path)).map_err(|error| format!("{error:#}"))?;
    snapshot_file::scheduler_configuration(&text).map_err(|error| error.to_string())
}

/// Berth's folder among the user's data, made if it is missing.
pub fn data_folder() -> anyhow::Result<PathBuf> {
    let folder = data_path()?;
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// Where the database is without `--database`. Nothing is made.
pub fn default_database() -> anyhow::Result<PathBuf> {
    Ok(data_path()?.join(DATABASE_FILE))
}

fn data_path() -> anyhow::Result<PathBuf> {
    Ok(dirs::data_dir().context("cannot find your data folder: set HOME or XDG_DATA_HOME")?.join("berth"))
}

/// The person who started Berth. Without sign-in, every write is theirs.
pub fn local_user() -> String {
    ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok()).unwrap_or_else(|| "local".to_owned())
}
