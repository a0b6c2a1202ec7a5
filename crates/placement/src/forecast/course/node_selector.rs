//! The `PodNodeSelector` plugin adds a namespace's selector to its pods. Only a dry run shows whether it runs.

use berth_k8s::Namespace;
use berth_model::{
    StringMap,
    forecast::{Code, Verdict},
};
use itertools::Itertools;

use super::steps;
use crate::{
    forecast::{Assessment, Terms},
    pod_set::{Origin, PodSet},
    snapshot::Snapshot,
};

const ANNOTATION: &str = "scheduler.alpha.kubernetes.io/node-selector";

pub(in crate::forecast) fn node_selector_of<'a>(namespace: &str, snapshot: &'a Snapshot) -> Option<&'a String> {
    snapshot.named::<Namespace>(namespace)?.metadata.annotations.get(ANNOTATION)
}

/// Judges the workload without the plugin, and doubts that where the plugin would change the verdict.
pub(in crate::forecast) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    let mut without = steps::assess(today, sets, terms);
    let Some(text) = sets.first().and_then(|set| node_selector_of(&set.pod.metadata.namespace, today)) else {
        return without;
    };
    let pairs = text.split(',').filter_map(|pair| pair.split_once('='));
    let selector: StringMap = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect();
    let lacked = |set: &PodSet| -> StringMap {
        let is_known = set.is_admitted || set.origin == Origin::Stored;
        let lacked =
            selector.iter().filter(|(key, value)| !is_known && set.pod.spec.node_selector.get(*key) != Some(value));
        lacked.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    if without.verdict() > Verdict::Waits || sets.iter().all(|set| lacked(set).is_empty()) {
        return without;
    }
    let clashes = sets.iter().any(|set| lacked(set).keys().any(|key| set.pod.spec.node_selector.contains_key(key)));
    let imposed = sets.iter().map(|set| PodSet { imposed_selector: lacked(set), ..set.clone() }).collect_vec();
    let with = if clashes { Verdict::Rejected } else { steps::assess(today, &imposed, terms).verdict() };
    let cause = format!(
        "Its namespace has the annotation {ANNOTATION}: {text}. If the API server runs the PodNodeSelector plugin"
    );
    if with == without.verdict() {
        without.warnings.push(Code::PodNodeSelector.says(format!("{cause}, its pods go only to those nodes.")));
    } else {
        let message = format!("{cause}, the verdict is {with}. A dry run on the cluster would tell.");
        without.doubts.push(Code::PodNodeSelector.says(message));
    }
    without
}
