//! A real `berth serve` on a furnished fleet that a generator serves, with people who sign in through a proxy.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use reqwest::{Client, Method, RequestBuilder};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::{
    fleet::{Furnished, tenants::CATALOG},
    generator::Generator,
    server::{self, Server},
};

pub const NODES: usize = 5_000;
pub const TENANTS: usize = 2_000;
const USER_HEADER: &str = "x-forwarded-user";

pub struct Stage {
    pub server: Server,
    pub generator: Arc<Generator>,
    client: Client,
    _kubeconfig: NamedTempFile,
}

impl Stage {
    pub async fn start(berth: &Path, furnished: &Furnished, changes_per_second: u32) -> Result<Self> {
        Self::start_on(berth, furnished, changes_per_second, None).await
    }

    pub async fn start_on(berth: &Path, furnished: &Furnished, changes: u32, database: Option<&str>) -> Result<Self> {
        let generator = Generator::new(&furnished.fleet, furnished.objects(), changes);
        let (kubeconfig, mut command) = (generator.serve().await?, Command::new(berth));
        command.envs([
            ("BERTH_CATALOG_NAMESPACE", CATALOG),
            ("BERTH_AUTH", "proxy"),
            ("BERTH_PROXY_PEERS", "127.0.0.1"),
            ("BERTH_PROXY_USER_HEADER", USER_HEADER),
        ]);
        let server = server::start_on(command, kubeconfig.path(), database).await?;
        Ok(Self { server, generator, client: Client::builder().no_proxy().build()?, _kubeconfig: kubeconfig })
    }

    pub fn request(&self, user: &str, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.server.url)).header(USER_HEADER, user)
    }

    /// Without its start time.
    pub fn forecast(&self, user: &str, namespace: &str, manifest: String) -> RequestBuilder {
        let path = format!("/api/v1/namespaces/{namespace}/forecasts?nodes=count&start=false");
        self.request(user, Method::POST, &path).body(manifest)
    }
}
