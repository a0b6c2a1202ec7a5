use super::{Footprint, NodeId, amounts::Amounts};

/// What bound pods hold, summed so that a filter need not visit them.
#[derive(Clone, Default)]
pub(crate) struct Load {
    pub requested: Amounts,
}

/// Whether a pod comes or goes.
#[derive(Clone, Copy)]
pub(super) enum Move {
    In = 1,
    Out = -1,
}

impl Load {
    pub(super) fn record(&mut self, direction: Move, footprint: &Footprint, node: NodeId) {
        for (resource, amount) in &footprint.requests {
            self.requested.add(resource, node, amount * direction as i64);
        }
    }
}
