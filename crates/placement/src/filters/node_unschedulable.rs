//! A cordoned node takes only pods that tolerate being cordoned.

use berth_model::{
    forecast::Cause,
    taints::{Effect, Taint},
};

use super::{Barrier, Case};

const CORDON_TAINT: &str = "node.kubernetes.io/unschedulable";

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let cordon = Taint { key: CORDON_TAINT.to_owned(), value: String::new(), effect: Effect::NoSchedule };
    if case.pod().spec.tolerations.iter().any(|toleration| toleration.tolerates(&cordon)) {
        return Vec::new();
    }
    vec![Barrier { cause: Cause::Cordoned, nodes: case.among & &case.nodes().cordoned }]
}
