//! Simulations of what a bare control plane lacks. They only write to the API: no container ever runs.

mod amounts;
mod autoscaler;
mod crds;
mod json;
mod kubelet;
mod kueue;
mod ray;
mod volumes;

use std::{fmt::Display, sync::Arc, time::Duration};

pub use crds::{install_crds, install_simulated};
use kube::{Client, ResourceExt, runtime::controller::Action};
use tokio::task::JoinSet;

/// The running stand-ins. Dropping them stops them.
#[derive(Default)]
pub struct StandIns(JoinSet<()>);

impl StandIns {
    pub fn start(&mut self, client: &Client) {
        tracing::info!("Starting the simulated kubelet, provisioner and Ray operator");
        self.0.spawn(kubelet::run(client.clone()));
        self.0.spawn(volumes::run(client.clone()));
        self.0.spawn(ray::run(client.clone()));
    }

    pub fn start_kueue(&mut self, client: &Client) {
        tracing::info!("Starting the simulated Kueue");
        self.0.spawn(kueue::run(client.clone()));
    }

    pub fn start_autoscaler(&mut self, client: &Client) {
        tracing::info!("Starting the simulated autoscaler");
        self.0.spawn(autoscaler::run(client.clone()));
    }

    pub async fn stop(&mut self) {
        self.0.shutdown().await;
    }
}

const RETRY: Duration = Duration::from_secs(2);

fn retry<K: ResourceExt>(object: Arc<K>, error: &impl Display, _: Arc<Client>) -> Action {
    tracing::debug!(%error, object = object.name_any(), "A stand-in will try again");
    Action::requeue(RETRY)
}
