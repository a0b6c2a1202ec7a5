//! What a server is told about its clusters beyond their contexts.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use berth_cluster::{Impersonation, Kubeconfig};
use berth_k8s::ClusterFacts;
use berth_portal::{Acting, Prometheus, Settings};
use berth_workloads::documents;
use clap::Args;
use serde::Deserialize;

use super::{ClusterOptions, Target, scheduler_configuration};
use crate::cli::{options::namespace, serve::web_address, source::read_text};

#[derive(Args)]
pub struct ServedOptions {
    /// What the first cluster is called [default: as its context, or default]
    #[arg(long, env = "BERTH_CLUSTER_NAME", value_name = "NAME")]
    cluster_name: Option<String>,
    /// A file with the further clusters, and how Berth acts for people on each
    #[arg(long, env = "BERTH_CLUSTERS", value_name = "FILE")]
    clusters: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    clusters: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Entry {
    name: String,
    kubeconfig: Option<PathBuf>,
    /// By default the current one of its own kubeconfig, and else its name.
    context: Option<String>,
    #[serde(default)]
    pass_token: bool,
    impersonate: Option<Impersonation>,
    service_address: Option<String>,
    prometheus_url: Option<String>,
    catalog_namespace: Option<String>,
    scheduler_config: Option<String>,
    kubernetes_version: Option<String>,
    extended_resource_toleration: Option<bool>,
}

impl ServedOptions {
    /// Those of `--context`, and then the others of the file. `settings` are the first's.
    pub fn targets(
        &self,
        options: &ClusterOptions,
        settings: Settings,
        idle_after: Duration,
    ) -> anyhow::Result<Vec<Target>> {
        let mut targets = options.targets(settings);
        self.cluster_name.iter().zip(&mut targets).for_each(|(name, first)| first.name.clone_from(name));
        let Some(path) = &self.clusters else { return Ok(targets) };
        let (place, of_contexts) = (|| path.display().to_string(), targets.len());
        for (number, entry) in (1..).zip(read(path).with_context(place)?) {
            let target = entry.target(options, idle_after);
            let target = target.with_context(|| format!("{}: cluster {number}", place()))?;
            match targets[..of_contexts].iter().position(|known| known.name == target.name) {
                Some(0) => bail!("{}: {} is the first cluster, which the flags set up", place(), target.name),
                Some(known) => targets[known] = target,
                None => targets.push(target),
            }
        }
        Ok(targets)
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let options = documents::yaml_options(Some(serde_saphyr::Budget::default()));
    Ok(serde_saphyr::from_str_with_options::<File>(&read_text(path)?, options)?.clusters)
}

impl Entry {
    fn target(self, options: &ClusterOptions, idle_after: Duration) -> anyhow::Result<Target> {
        fn field<T, E: ToString>(
            name: &str,
            text: Option<String>,
            parse: impl Fn(&str) -> Result<T, E>,
        ) -> anyhow::Result<Option<T>> {
            text.map(|text| parse(&text).map_err(|why| anyhow!("{name}: {}", why.to_string()))).transpose()
        }

        ensure!(!(self.pass_token && self.impersonate.is_some()), "give passToken or impersonate, and not both");
        let mut target = options.target(self.context.clone().or_else(|| Some(self.name.clone())));
        if let Some(path) = self.kubeconfig {
            target.kubeconfig = Kubeconfig { path: Some(path), context: self.context };
        }
        let version = field("kubernetesVersion", self.kubernetes_version, str::parse)?;
        target.stated.facts = ClusterFacts::new(self.extended_resource_toleration, version);
        target.stated.scheduler = field("schedulerConfig", self.scheduler_config, scheduler_configuration)?;
        target.stated.catalog = field("catalogNamespace", self.catalog_namespace, namespace)?.or(target.stated.catalog);
        let settings = Settings {
            service_address: field("serviceAddress", self.service_address, str::parse)?,
            prometheus: web_address("prometheusUrl", self.prometheus_url)?.map(|url| Prometheus { url, idle_after }),
            acting: self.impersonate.map(Acting::ByImpersonation).or(self.pass_token.then_some(Acting::WithTheirToken)),
            ..Settings::default()
        };
        Ok(Target { name: self.name, settings, ..target })
    }
}
