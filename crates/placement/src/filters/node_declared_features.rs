//! A node must declare each feature of the kubelet that the pod uses.

use berth_k8s::Feature;
use berth_model::forecast::Cause;

use super::{Barrier, Case};

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let needed =
        case.pod().spec.needed_features().filter(|_| case.snapshot.release().has(Feature::NodeDeclaredFeatures));
    let barriers = needed.map(|feature| {
        // A node that a pool adds runs a kubelet of the cluster's release.
        let mut pass = case.nodes().imagined.clone();
        case.nodes().features.get(feature).into_iter().for_each(|nodes| pass |= nodes);
        case.barrier(Cause::NoFeature { feature: feature.to_owned() }, &pass)
    });
    barriers.collect()
}
