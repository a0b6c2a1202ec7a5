//! A node must be in the zone and region that a bound volume's labels name.

use berth_k8s::Relation;
use berth_model::forecast::Cause;

use super::{Barrier, Case, Claimed};
use crate::snapshot::NodeSet;

const ZONE: &str = "topology.kubernetes.io/zone";
const REGION: &str = "topology.kubernetes.io/region";
/// Each label that a volume may have, and the one that stands in for it on a node that lacks it.
const LABELS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    (ZONE, ZONE),
    (REGION, REGION),
];

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let lacking = |among: &NodeSet, key| case.nodes().where_label(among, key, |value| value.is_none());
    let mut barriers = Vec::new();
    for Claimed { name, volume, .. } in Claimed::by(case.pod(), case.snapshot) {
        for (key, stand_in) in LABELS {
            let Some(label) = volume.and_then(|volume| volume.metadata.labels.get(key)) else { continue };
            let values: Vec<_> = label.split("__").map(|value| value.trim().to_owned()).collect();
            if values.iter().any(String::is_empty) {
                continue;
            }
            let within =
                |among: &NodeSet, key| case.nodes().where_label(among, key, |value| Relation::In.holds(value, &values));
            // A node with none of these labels is taken to be in a cluster of one zone.
            let mut pass = LABELS.iter().fold(case.among.clone(), |among, (key, _)| lacking(&among, key));
            pass |= &within(case.among, key);
            pass |= &within(&lacking(case.among, key), stand_in);
            barriers.push(case.barrier(Cause::VolumeZone { claim: name.clone(), key: key.to_owned(), values }, &pass));
        }
    }
    barriers
}
