//! Waiting for the cluster to catch up.

use std::time::Duration;

use k8s_openapi::api::core::v1::ServiceAccount;
use kube::{Api, Client};

use crate::{Error, Result};

/// Long enough for a machine that is busy compiling.
const PATIENCE: Duration = Duration::from_secs(120);
const INTERVAL: Duration = Duration::from_millis(100);

/// Asks `is_done` again and again until it says yes.
pub async fn until<F: Future<Output = bool>>(what: &str, mut is_done: impl FnMut() -> F) -> Result<()> {
    let poll = async {
        while !is_done().await {
            tokio::time::sleep(INTERVAL).await;
        }
    };
    tokio::time::timeout(PATIENCE, poll).await.map_err(|_| Error::TimedOut(what.to_owned()))
}

/// The API server refuses a namespace's pods until the controller manager has made its default account.
pub async fn for_service_account(client: &Client, namespace: &str) -> Result<()> {
    let accounts = Api::<ServiceAccount>::namespaced(client.clone(), namespace);
    until(&format!("the service account of namespace {namespace}"), || async { accounts.get("default").await.is_ok() })
        .await
}
