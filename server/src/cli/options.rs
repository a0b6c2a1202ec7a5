//! Flags that several commands share.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, ensure};
use berth_model::names;
use berth_store::Store;
use clap::Args;
use itertools::Itertools;
use tokio::net::{TcpListener, lookup_host};

use crate::web::{Listener, auth::SignIn};

const DATABASE_FILE: &str = "berth.db";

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
