//! One of the clusters that Berth serves, with all that it keeps for it.

use std::sync::Arc;

use berth_cluster::{AddressPattern, Api, Feed, Impersonation};
use berth_model::problem::Problem;
use berth_store::Store;
use tokio::sync::{OnceCell, watch};

use super::{
    Prometheus,
    access::Answers,
    admission::Controllers,
    key::Key,
    running::{Lifecycle, Metrics},
    sent::Sent,
    streams::Streams,
    unguarded::InstalledKinds,
    usage::Recent,
};
use crate::computing::SharedAnswers;

/// A cluster to serve. It need not be reachable yet.
pub struct Cluster {
    pub name: String,
    pub api: Api,
    pub feed: Feed,
    pub store: Store,
    pub settings: Settings,
}

/// What the person who runs the server decides for one cluster, and no request can change.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where its Services are reached. The names of a cluster's DNS would lead into Berth's own.
    pub service_address: Option<AddressPattern>,
    /// Where Ray's dashboards are reached, if not as other Services are.
    pub ray_dashboard: Option<AddressPattern>,
    /// Where Berth itself runs, which the webhook leaves alone. Empty for nowhere in the cluster.
    pub own_namespace: String,
    /// It tells which GPUs are idle.
    pub prometheus: Option<Prometheus>,
    /// For any but the first, on which people sign in.
    pub acting: Option<Acting>,
}

/// How Berth acts on one cluster for someone who has signed in on another.
#[derive(Clone, Debug)]
pub enum Acting {
    WithTheirToken,
    ByImpersonation(Impersonation),
}

pub(crate) struct Site {
    pub(super) name: String,
    pub(super) api: Api,
    pub(super) feed: Feed,
    pub(super) store: Store,
    pub(super) settings: Settings,
    pub(super) installed: InstalledKinds,
    pub(super) answers: Answers,
    pub(super) controllers: Controllers,
    pub(super) surveys: SharedAnswers,
    pub(super) recent: Recent,
    pub(super) sent: Sent,
    pub(super) key: OnceCell<Key>,
    /// Has a receiver while this replica runs the cluster's duties.
    pub(super) leading: watch::Sender<()>,
    pub(super) shared: Arc<Shared>,
}

/// What all clusters have in common.
#[derive(Default)]
pub(super) struct Shared {
    pub metrics: Metrics,
    pub streams: Streams,
    pub lifecycle: Lifecycle,
    pub has_several: bool,
}

impl Settings {
    pub(crate) fn address(&self, is_ray: bool) -> Result<&AddressPattern, Problem> {
        let pattern = self.ray_dashboard.as_ref().filter(|_| is_ray).or(self.service_address.as_ref());
        let why = "Berth has no way to this cluster's Services. An admin gives it one with serviceAddress.";
        pattern.ok_or_else(|| Problem::Inapplicable(why.to_owned()))
    }
}

impl Site {
    pub(super) fn new(Cluster { name, api, feed, store, settings }: Cluster, shared: &Arc<Shared>) -> Arc<Self> {
        Arc::new(Self {
            name,
            api,
            feed,
            store,
            settings,
            installed: InstalledKinds::default(),
            answers: Answers::default(),
            controllers: Controllers::default(),
            surveys: SharedAnswers::default(),
            recent: Recent::default(),
            sent: Sent::default(),
            key: OnceCell::new(),
            leading: watch::Sender::default(),
            shared: shared.clone(),
        })
    }

    /// Its name, where there are several.
    pub(super) fn label(&self) -> Option<&str> {
        self.shared.has_several.then_some(&self.name)
    }

    /// A namespace's name that no other cluster's has, for what derives from it: passwords and origins.
    pub(super) fn qualified(&self, namespace: &str) -> String {
        match self.store.cluster_id() {
            0 => namespace.to_owned(),
            id => format!("{namespace}@{id}"),
        }
    }
}
