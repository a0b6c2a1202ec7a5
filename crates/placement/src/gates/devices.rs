use std::cell::RefCell;

use berth_k8s::devices::ResourceClaim;
use itertools::Itertools;

use crate::{
    devices::Allotment,
    filters::Barrier,
    snapshot::{NodeId, NodeSet},
};

/// More than any kubelet runs.
const MOST_PODS: u32 = 512;

/// A node must have devices for each of the pod's claims. Only trying tells, so each answer is kept while it holds.
#[derive(Clone)]
pub(crate) struct Devices {
    allotment: RefCell<Allotment>,
    /// By node position.
    known: RefCell<Vec<Counted>>,
    is_local: bool,
    set: usize,
}

/// A node's room, counted no further than `most`.
#[derive(Clone, Copy, Default)]
struct Counted {
    room: u32,
    most: u32,
}

impl Devices {
    pub fn new(allotment: Allotment, positions: usize, set: usize) -> Self {
        let known = vec![Counted::default(); positions].into();
        Self { is_local: allotment.is_local(), allotment: allotment.into(), known, set }
    }

    /// The reason for each of the nodes that it is shut for, but for those that a barrier has one for.
    pub fn reasons(&self, shut: &NodeSet) -> Vec<Barrier> {
        let mut allotment = self.allotment.borrow_mut();
        let demand = allotment.demand.clone();
        let unexplained = shut.iter().filter(|node| demand.lasting_shortfall(self.set, *node).is_none());
        let refusals = unexplained.filter_map(|node| Some((allotment.preference(self.set, node).err()?, node)));
        Barrier::of_refusals(&demand, refusals.collect_vec())
    }

    pub fn release(&mut self, claim: &ResourceClaim) {
        self.allotment.get_mut().release(claim);
        self.known.get_mut().fill(Counted::default());
    }

    pub fn follows_first(&self) -> bool {
        self.allotment.borrow().follows_first(self.set)
    }

    pub(super) fn heeds(&self, set: usize) -> bool {
        self.allotment.borrow().heeds(set)
    }

    pub(super) fn refused(&self, nodes: &NodeSet) -> NodeSet {
        nodes.iter().filter(|node| self.count(*node, 1) == 0).collect()
    }

    pub(super) fn room(&self, node: NodeId) -> u32 {
        self.count(node, MOST_PODS)
    }

    pub(super) fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.allotment.get_mut().observe(set, node, pods);
        let known = self.known.get_mut();
        if self.is_local { known[node.index()] = Counted::default() } else { known.fill(Counted::default()) }
    }

    fn count(&self, node: NodeId, most: u32) -> u32 {
        let known = &mut self.known.borrow_mut()[node.index()];
        if known.room == known.most && known.most < most {
            *known = Counted { room: self.allotment.borrow_mut().room(self.set, node, most), most };
        }
        known.room
    }
}
