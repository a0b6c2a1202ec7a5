//! A cluster as it will be once a workload's pods have landed.

use std::{fmt, iter::repeat_n, sync::Arc};

use berth_k8s::Object;

use crate::{
    devices::{Allotment, Demand},
    filters::{Case, Claimed, IncomingPod, When},
    snapshot::{Index, NodeId, Snapshot},
};

#[derive(Clone)]
pub struct Aftermath {
    /// Without the pods that give way, and with the nodes that pools would add.
    pub(super) view: Snapshot,
    pub(super) pods: Arc<[IncomingPod]>,
    /// For each of `pods`, on new nodes too.
    pub(super) landings: Vec<Vec<(NodeId, u32)>>,
    pub(super) quotas: Vec<Object>,
}

impl Aftermath {
    /// Pods without a place are left out, and still use their quota.
    pub fn settled(&self, workload: &str) -> Snapshot {
        self.view.changed(|index| {
            self.charge(workload, index);
            for (set, IncomingPod { pod, .. }) in self.pods.iter().enumerate() {
                index.land(&format!("{workload}/{set}"), pod, self.nodes(set));
            }
        })
    }

    /// One for each pod of a set that has a place.
    pub(super) fn nodes(&self, set: usize) -> impl Iterator<Item = NodeId> {
        self.landings.get(set).into_iter().flatten().flat_map(|&(node, pods)| repeat_n(node, pods as usize))
    }

    /// Takes the quota, the devices and the volumes that its pods get.
    pub(super) fn charge(&self, workload: &str, index: &mut Index) {
        self.quotas.iter().for_each(|quota| index.apply(quota.clone()));
        self.allocated_claims(workload).into_iter().for_each(|claim| index.apply(claim));
        let claims = self.pods.iter().flat_map(|IncomingPod { pod, .. }| Claimed::by(pod, &self.view));
        for mut claim in claims.filter(|one| one.is_new && !one.is_template).filter_map(|one| one.claim.cloned()) {
            "Pending".clone_into(&mut claim.status.phase);
            index.apply(Object::PersistentVolumeClaim(claim.into()));
        }
    }

    fn allocated_claims(&self, workload: &str) -> Vec<Object> {
        let (snapshot, among) = (&self.view, self.view.nodes.all());
        let mut cases =
            (0..self.pods.len()).map(|set| Case { snapshot, among, workload: &self.pods, set, when: When::Now });
        let Some((demand, case)) = cases.find_map(|case| Some((Demand::of(&case).ok()??, case))) else {
            return Vec::new();
        };
        let mut allotment = Allotment::new(demand, &case);
        for (set, landing) in self.landings.iter().enumerate() {
            landing.iter().for_each(|&(node, pods)| allotment.observe(set, node, pods.into()));
        }
        allotment.claims(&format!("{workload}/devices"), case.namespace(), snapshot)
    }
}

impl fmt::Debug for Aftermath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Aftermath").field("landings", &self.landings).finish_non_exhaustive()
    }
}
