//! A node must carry every label of the pod's node selector.

use berth_model::forecast::Cause;

use super::{Barrier, Case};

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let nodes = case.nodes();
    let selector = case.pod().spec.node_selector.iter().map(|(key, value)| Barrier {
        cause: Cause::Selector { key: key.clone(), value: value.clone() },
        nodes: nodes.all() - &nodes.with_label(key, value),
    });
    selector.collect()
}
