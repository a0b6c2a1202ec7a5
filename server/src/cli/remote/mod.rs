//! The commands' way to a Berth: its API, over the network or within this process.

mod client;
pub mod credentials;

use anyhow::Context;
use clap::Args;
use reqwest::Url;

pub use self::client::{Call, Client};
use self::credentials::Credentials;
use super::{clusters::ClusterOptions, options::DatabaseOptions, plugin, source::unloaded};

#[derive(Args)]
pub struct ServerOption {
    /// Go through the Berth at this address, with the token in $BERTH_TOKEN [default: that of `berth login`]
    #[arg(long, env = "BERTH_SERVER", value_name = "URL", value_parser = address)]
    server: Option<Url>,
    /// Which of its clusters to use. With auto, a launch goes where it starts first [default: for a launch, the first]
    #[arg(long, env = "BERTH_ON", value_name = "CLUSTER")]
    on: Option<String>,
}

impl ServerOption {
    /// `None` if the command is to use a kubeconfig. One that is named, or kubectl's, outranks a login.
    pub fn client(&self, cluster: &ClusterOptions) -> anyhow::Result<Option<Client>> {
        let saved = if self.server.is_none() && (cluster.is_named() || plugin::is_kubectls()) {
            None
        } else {
            Credentials::load()?
        };
        // A token goes only to the server that it was saved for.
        let saved = saved.filter(|saved| self.server.as_ref().is_none_or(|server| server.as_str() == saved.server));
        let mut credentials = match (saved, &self.server) {
            (Some(saved), _) => saved,
            (None, Some(server)) => Credentials { server: server.to_string(), token: None, namespace: None },
            (None, None) => return Ok(None),
        };
        if let Some(token) = token_in_environment() {
            credentials.token = Some(token);
        }
        Ok(Some(Client::remote(credentials).context("cannot talk to the server")?.on(self.on.clone())))
    }

    /// The same API within this process, if there is no server.
    pub async fn client_or_local(
        &self,
        cluster: &ClusterOptions,
        database: &DatabaseOptions,
    ) -> anyhow::Result<Client> {
        if let Some(client) = self.client(cluster)? {
            return Ok(client);
        }
        let portal = cluster.portal(database.open().await?).await?;
        portal.loaded().await.map_err(unloaded)?;
        Ok(Client::local(portal)?.on(self.on.clone()))
    }

    pub fn on(&self) -> Option<&str> {
        self.on.as_deref()
    }
}

pub fn token_in_environment() -> Option<String> {
    std::env::var("BERTH_TOKEN").ok().as_deref().and_then(berth_model::form::optional)
}

/// Its path ends in a slash. An address that was copied from one of Berth's pages will do.
pub fn address(text: &str) -> Result<Url, String> {
    let text = if text.contains("://") { text.trim().to_owned() } else { format!("https://{}", text.trim()) };
    let url =
        Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty());
    let mut url = url.ok_or("give an address like https://berth.example")?;
    let base = url.path().split("/ns/").next().unwrap_or_default().trim_end_matches('/').to_owned();
    url.set_path(&format!("{base}/"));
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}
