use std::collections::HashMap;

use super::saturated;
use crate::snapshot::NodeId;

/// A node attaches only so many volumes of one driver. A volume that several pods use counts once.
#[derive(Clone)]
pub(crate) struct Attachments {
    /// For the nodes that have a limit.
    pub left: HashMap<NodeId, i64>,
    /// How many pods on a node use each of the workload's shared volumes.
    pub users: HashMap<(NodeId, usize), i64>,
    /// For each of the workload's sets.
    pub wants: Vec<Wants>,
    pub set: usize,
}

/// The volumes that one pod needs.
#[derive(Clone, Default)]
pub(crate) struct Wants {
    /// Numbers that stand for volumes that exist once, however many pods there are.
    pub shared: Vec<usize>,
    /// How many are made for each pod.
    pub private: i64,
}

impl Attachments {
    pub(super) fn heeds(&self, set: usize) -> bool {
        !self.wants[set].shared.is_empty() || self.wants[set].private > 0
    }

    pub(super) fn room(&self, node: NodeId) -> u32 {
        let Some(left) = self.left.get(&node) else { return u32::MAX };
        let Wants { shared, private } = &self.wants[self.set];
        let missing = shared.iter().filter(|volume| self.users.get(&(node, **volume)).is_none_or(|users| *users == 0));
        match (missing.count() as i64, *private) {
            (0, 0) => u32::MAX,
            (missing, _) if missing > *left => 0,
            (missing, private) => (left - missing).checked_div(private).map_or(u32::MAX, saturated),
        }
    }

    pub(super) fn attach(&mut self, set: usize, node: NodeId, pods: i64) {
        let Some(left) = self.left.get_mut(&node) else { return };
        *left -= self.wants[set].private * pods;
        for volume in &self.wants[set].shared {
            let users = self.users.entry((node, *volume)).or_default();
            *left += i64::from(*users > 0);
            *users += pods;
            *left -= i64::from(*users > 0);
        }
    }
}
