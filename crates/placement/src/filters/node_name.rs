//! A pod that names a node goes to no other.

use berth_model::forecast::Cause;

use super::{Barrier, Case};

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let node = &case.pod().spec.node_name;
    if node.is_empty() {
        return Vec::new();
    }
    vec![case.barrier(Cause::OtherNode { node: node.clone() }, &case.nodes().find(node).into_iter().collect())]
}
