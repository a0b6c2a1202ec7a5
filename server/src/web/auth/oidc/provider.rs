//! The provider's endpoints and keys, kept current.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
pub use openidconnect::ProviderMetadataWithLogout as Metadata;
use openidconnect::{DiscoveryError, HttpClientError, IssuerUrl};
use reqwest::redirect::Policy;
use tokio::sync::{Mutex, RwLock};

use super::AuthError;

/// How long a key can outlive its withdrawal.
const FRESH_FOR: Duration = Duration::from_secs(300);
/// Anyone can send a token with an unknown key, so that leads to a fetch only this often.
const LEAST_PAUSE: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Provider {
    pub http: reqwest::Client,
    issuer: IssuerUrl,
    /// `None` if the provider has been down since Berth started.
    known: RwLock<Option<Arc<Metadata>>>,
    /// Permit during a fetch.
    last_fetch: Mutex<Instant>,
}

impl Provider {
    /// Fails if the issuer is no provider, but not if it is only down.
    pub async fn discover(issuer: IssuerUrl) -> anyhow::Result<Self> {
        let http = reqwest::Client::builder().redirect(Policy::none()).timeout(TIMEOUT).build()?;
        let known = match fetch(&issuer, &http).await {
            Err(error) if is_outage(&error) => {
                tracing::warn!("no one can sign in yet: {error:#}");
                None
            }
            fetched => Some(fetched?),
        };
        Ok(Self { http, issuer, known: RwLock::new(known), last_fetch: Mutex::new(Instant::now()) })
    }

    /// Does not wait for a fetch that another request has started.
    pub async fn metadata(&self) -> Result<Arc<Metadata>, AuthError> {
        if self.known.read().await.is_none() {
            return self.metadata_with_new_keys().await;
        }
        if let Ok(mut last_fetch) = self.last_fetch.try_lock() {
            self.refresh(&mut last_fetch, FRESH_FOR).await;
        }
        self.known.read().await.clone().ok_or(AuthError::Unavailable)
    }

    pub async fn metadata_with_new_keys(&self) -> Result<Arc<Metadata>, AuthError> {
        self.refresh(&mut *self.last_fetch.lock().await, LEAST_PAUSE).await;
        self.known.read().await.clone().ok_or(AuthError::Unavailable)
    }

    /// While the provider is down, what was known stays.
    async fn refresh(&self, last_fetch: &mut Instant, after: Duration) {
        if last_fetch.elapsed() < after {
            return;
        }
        // Before as well as after, since a client that hangs up cancels this.
        *last_fetch = Instant::now();
        match fetch(&self.issuer, &self.http).await {
            Ok(metadata) => *self.known.write().await = Some(metadata),
            Err(error) => tracing::warn!("{error:#}"),
        }
        *last_fetch = Instant::now();
    }
}

fn is_outage(error: &anyhow::Error) -> bool {
    match error.downcast_ref::<DiscoveryError<HttpClientError<reqwest::Error>>>() {
        Some(DiscoveryError::Request(_)) => true,
        Some(DiscoveryError::Response(status, ..)) => status.is_server_error(),
        _ => false,
    }
}

async fn fetch(issuer: &IssuerUrl, http: &reqwest::Client) -> anyhow::Result<Arc<Metadata>> {
    let metadata = Metadata::discover_async(issuer.clone(), http).await;
    metadata.map(Arc::new).with_context(|| format!("cannot read the OpenID provider {}", issuer.as_str()))
}
