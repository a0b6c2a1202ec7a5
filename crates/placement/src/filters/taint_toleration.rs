//! A pod must tolerate each of a node's `NoSchedule` and `NoExecute` taints.

use berth_model::forecast::Cause;

use super::{Barrier, Case};

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let tolerations = &case.pod().spec.tolerations;
    (case.nodes().taints.iter())
        .filter(|(taint, _)| taint.keeps_off(tolerations))
        .map(|(taint, nodes)| Barrier { cause: Cause::Taint { taint: taint.clone() }, nodes: case.among & nodes })
        .collect()
}
