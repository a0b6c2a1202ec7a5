//! A cluster as it will be once a workload's pods have landed.

use std::iter::repeat_n;

use super::{PodSet, admit, forecast};
use crate::{api::Object, snapshot::Snapshot};

/// A copy of the snapshot with each pod on the node that the forecast gives it. Pods without a place are left out.
pub fn occupied(snapshot: &Snapshot, workload: &str, sets: &[PodSet]) -> Snapshot {
    let outlook = forecast(snapshot, sets);
    snapshot.with(sets.iter().zip(&outlook.sets).flat_map(|(set, outlook)| {
        let (applicant, _) = admit(set, snapshot);
        let nodes = outlook.landing.iter().flat_map(|&(node, pods)| repeat_n(node, pods as usize));
        nodes.enumerate().map(move |(number, node)| {
            let mut pod = applicant.pod.clone();
            // No real pod has a slash in its name.
            pod.metadata.name = format!("{workload}/{}/{number}", set.name);
            pod.spec.node_name = snapshot.nodes.name(node).to_string();
            Object::Pod(pod.into())
        })
    }))
}
