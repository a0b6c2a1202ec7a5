//! The flags that say which clusters to connect to.

mod file;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use berth_cluster::{Api, Feed, Kubeconfig, Stated};
use berth_k8s::{ClusterFacts, Object, Release};
use berth_model::cluster::{ALL, AUTO};
use berth_portal::{Cluster, Domain, Portal, Settings};
use berth_store::{ClusterKey, Store};
use berth_workloads::snapshot_file;
use clap::Args;
use futures::future::{join_all, try_join_all};
use itertools::{Itertools, izip};
use tracing::Span;

pub use self::file::ServedOptions;
use super::{
    options::{local_user, namespace},
    source::read_text,
};

/// For the cluster that Berth runs in, which has no context.
const UNNAMED: &str = "default";

#[derive(Args)]
pub struct ClusterOptions {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, env = "BERTH_KUBECONFIG", value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context. Repeat it for several clusters, of which the first is the default [default: its current one]
    #[arg(long, env = "BERTH_CONTEXT", value_delimiter = '\n')]
    context: Vec<String>,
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
    #[arg(long, env = "BERTH_KUBERNETES_VERSION", value_name = "VERSION", value_parser = known_release)]
    kubernetes_version: Option<Release>,
    /// The namespace whose templates are offered to the others
    #[arg(long, env = "BERTH_CATALOG_NAMESPACE", value_name = "NS", value_parser = namespace)]
    catalog_namespace: Option<String>,
    /// kube-scheduler's configuration file, if it scores nodes otherwise than by default or has more profiles
    #[arg(long, env = "BERTH_SCHEDULER_CONFIG", value_name = "FILE", value_parser = scheduler_configuration)]
    scheduler_config: Option<Object>,
}

/// One cluster, before any request to it.
pub struct Target {
    pub name: String,
    pub kubeconfig: Kubeconfig,
    pub stated: Stated,
    pub settings: Settings,
}

impl ClusterOptions {
    pub fn is_named(&self) -> bool {
        self.kubeconfig.is_some() || !self.context.is_empty()
    }

    pub fn has_several(&self) -> bool {
        self.context.len() > 1
    }

    pub fn stated(&self) -> Stated {
        Stated {
            facts: ClusterFacts::new(self.extended_resource_toleration, self.kubernetes_version),
            catalog: self.catalog_namespace.clone(),
            scheduler: self.scheduler_config.clone(),
        }
    }

    /// What the flags say of an API server or a scheduler is about the first.
    pub fn targets(&self, settings: Settings) -> Vec<Target> {
        let mut contexts = self.context.iter().cloned();
        let first = Target { stated: self.stated(), settings, ..self.target(contexts.next()) };
        [first].into_iter().chain(contexts.map(|context| self.target(Some(context)))).collect()
    }

    fn target(&self, context: Option<String>) -> Target {
        let kubeconfig = Kubeconfig { path: self.kubeconfig.clone(), context };
        let stated = Stated { catalog: self.catalog_namespace.clone(), ..Stated::default() };
        let name = kubeconfig.name().unwrap_or_else(|| UNNAMED.to_owned());
        Target { name, kubeconfig, stated, settings: Settings::default() }
    }

    /// For a command that acts with its own credentials.
    pub async fn portal(&self, store: Store) -> anyhow::Result<Portal> {
        portal(self.targets(Settings::default()), store, None).await
    }

    pub async fn connect(&self) -> anyhow::Result<Api> {
        ensure!(!self.has_several(), "this command reads one cluster; give --context once");
        Ok(self.target(self.context.first().cloned()).kubeconfig.connect().await?)
    }
}

/// A cluster that does not answer is served all the same, and taken up once it does.
pub async fn portal(targets: Vec<Target>, store: Store, open_domain: Option<Domain>) -> anyhow::Result<Portal> {
    check_names(&targets)?;
    let has_several = targets.len() > 1;
    let connect = async |target: &Target| {
        let api = target.kubeconfig.connect().await.map_err(anyhow::Error::from);
        if has_several { api.with_context(|| format!("cluster {}", target.name)) } else { api }
    };
    let apis = try_join_all(targets.iter().map(connect)).await?;
    let uids = join_all(apis.iter().map(Api::uid)).await;
    let keys =
        targets.iter().zip(&uids).map(|(it, uid)| ClusterKey { name: &it.name, uid: uid.as_deref() }).collect_vec();
    if let Some((one, other)) = twins(&keys) {
        bail!("{one} and {other} are the same cluster; name it once");
    }
    let stores = store.for_clusters(&keys).await.context("cannot note the clusters in the database")?;
    let mut clusters = izip!(targets, apis, stores).map(|(Target { name, stated, settings, .. }, api, store)| {
        let span = if has_several { tracing::error_span!("watches", cluster = name) } else { Span::none() };
        Cluster { feed: span.in_scope(|| Feed::start(&api, &stated)), name, api, store, settings }
    });
    let first = clusters.next().context("no cluster is named")?;
    Ok(Portal::new(first, clusters.collect(), &local_user(), open_domain))
}

/// Two names for one cluster.
pub fn twins<'a>(keys: &[ClusterKey<'a>]) -> Option<(&'a str, &'a str)> {
    let mut pairs = keys.iter().tuple_combinations();
    pairs.find(|(one, other)| one.uid.is_some() && one.uid == other.uid).map(|(one, other)| (one.name, other.name))
}

pub fn check_names(targets: &[Target]) -> anyhow::Result<()> {
    let mut names = targets.iter().map(|target| target.name.as_str());
    if let Some(name) = names.clone().duplicates().next() {
        bail!("the cluster {name} is named twice");
    }
    match names.find(|name| targets.len() > 1 && ["", AUTO, ALL].contains(name)) {
        Some(name) => bail!("a cluster cannot be called {name:?}; give it another name"),
        None => Ok(()),
    }
}

fn known_release(text: &str) -> Result<Release, String> {
    let release: Release = text.parse()?;
    (release >= Release::OLDEST)
        .then_some(release)
        .ok_or(format!("Berth knows the rules of {} and later", Release::OLDEST))
}

fn scheduler_configuration(path: &str) -> Result<Object, String> {
    let text = read_text(Path::new(path)).map_err(|error| format!("{error:#}"))?;
    snapshot_file::scheduler_configuration(&text).map_err(|error| error.to_string())
}
