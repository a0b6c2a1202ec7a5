//! The nodes that a selector and tolerations allow, whatever else a pod asks for.

use berth_model::{StringMap, taints::Toleration};

use super::{NodeSet, Nodes, PodInfo};

impl Nodes {
    pub fn selected(&self, selector: &StringMap) -> NodeSet {
        self.selected_among(self.all(), selector)
    }

    pub(crate) fn selected_among(&self, among: &NodeSet, selector: &StringMap) -> NodeSet {
        selector.iter().fold(among.clone(), |left, (key, value)| self.with_label(&left, key, value))
    }

    pub fn allowed(&self, selector: &StringMap, tolerations: &[Toleration]) -> NodeSet {
        let mut allowed = self.selected(selector);
        for (taint, nodes) in &self.taints {
            if taint.keeps_off(tolerations) {
                allowed -= nodes;
            }
        }
        allowed
    }
}

impl PodInfo {
    /// A pod that has ended runs nowhere.
    pub fn runs_on(&self, nodes: &NodeSet) -> bool {
        self.seat().is_some_and(|node| nodes.contains(node))
    }
}
