//! Whether Berth knows this Kubernetes, and the versions in which it serves KubeRay's and Kueue's kinds.

use std::iter;

use berth_cluster::Discovery;
use berth_k8s::{Kind, Release, Resource};
use itertools::Itertools;

use super::finding::{Check, Finding};

pub fn check(discovery: &Discovery) -> [Finding; 3] {
    [
        kubernetes(&discovery.release),
        neighbour(Check::KubeRay, "KubeRay", Kind::RayCluster.resource(), "launch Ray clusters", discovery),
        neighbour(Check::Kueue, "Kueue", Kind::ClusterQueue.resource(), "queue workloads", discovery),
    ]
}

fn kubernetes(release: &str) -> Finding {
    let supported = format!("{} to {}", Release::OLDEST, Release::NEWEST);
    match release.parse() {
        Ok(own) if (Release::OLDEST..=Release::NEWEST).contains(&own) => {
            Check::Kubernetes.ok(format!("{release} is supported."))
        }
        Ok(own) if own < Release::OLDEST => {
            Check::Kubernetes.failure(format!("{release} is too old."), format!("Upgrade the cluster to {supported}."))
        }
        _ => Check::Kubernetes.note(
            format!("{release} is not one of {supported}, so its scheduler may have rules that forecasts lack."),
            "Upgrade Berth once a release supports it.",
        ),
    }
}

fn neighbour(check: Check, name: &str, newest: &Resource, purpose: &str, discovery: &Discovery) -> Finding {
    let group = newest.group();
    let Some(served) = discovery.groups.get(group) else {
        return check.note(format!("{name} is not installed."), format!("Install it if you want to {purpose}."));
    };
    let served = served.iter().map(|version| format!("{group}/{version}")).collect_vec();
    let mut known = iter::successors(Some(newest.clone()), Resource::older).map(|resource| resource.api_version);
    match known.find(|known| served.iter().any(|version| version == known)) {
        Some(version) => check.ok(format!("Berth uses {version}.")),
        None => check.failure(
            format!("The cluster serves only {}.", served.join(" and ")),
            format!("Install a release of {name} that serves {}.", newest.api_version),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::{super::finding::Status, *};

    #[test]
    fn an_older_kubernetes_fails_and_a_newer_one_is_noted() {
        for (release, status) in [
            ("v1.9.11", Status::Failed),
            ("v1.30.14", Status::Failed),
            ("v1.31.0", Status::Ok),
            ("v1.34.1-eks-113cf36", Status::Ok),
            ("v1.38.0+k3s1", Status::Note),
            ("v2.0.0", Status::Note),
            ("", Status::Note),
        ] {
            assert_eq!(kubernetes(release).status, status, "{release}");
        }
    }

    #[test]
    fn the_chart_names_this_release_and_the_oldest_kubernetes() {
        let chart = include_str!("../../../../deploy/Chart.yaml");
        let (oldest, own) = (Release::OLDEST, env!("CARGO_PKG_VERSION"));
        for line in
            [format!("kubeVersion: \">={oldest}.0-0\""), format!("version: {own}"), format!("appVersion: {own}")]
        {
            assert!(chart.lines().contains(&line.as_str()), "Chart.yaml lacks {line}");
        }
    }
}
