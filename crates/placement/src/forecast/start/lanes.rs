//! The scheduler's queue: which waiting pod gets which room.

use std::{cmp::Reverse, collections::BinaryHeap};

use berth_k8s::kueue::ResourceFlavor;

use super::floor::{Classes, Floor};
use crate::{
    effort,
    snapshot::{NodeId, NodeSet, Snapshot},
};

/// A set of a waiter. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    pub priority: Reverse<i32>,
    pub since: i64,
    pub waiter: usize,
    pub set: usize,
}

pub(super) struct Lanes<'a> {
    classes: &'a Classes<'a>,
    snapshot: &'a Snapshot,
    all: Vec<Lane<'a>>,
}

/// The pods of one class and the same flavors. If the first finds no node, none does.
struct Lane<'a> {
    class: usize,
    flavors: Vec<&'a str>,
    open: NodeSet,
    /// At least those of them that have the resources.
    roomy: NodeSet,
    is_worth_trying: bool,
    /// Where the next search starts. So pods spread, as the scheduler's scores make them.
    cursor: usize,
    waiting: BinaryHeap<Reverse<Turn>>,
}

impl<'a> Lanes<'a> {
    pub fn new(classes: &'a Classes<'a>, snapshot: &'a Snapshot) -> Self {
        Self { classes, snapshot, all: Vec::new() }
    }

    pub fn join(&mut self, turn: Turn, class: usize, flavors: Vec<&'a str>) {
        let known = self.all.iter().position(|lane| lane.class == class && lane.flavors == flavors);
        let lane = known.unwrap_or_else(|| {
            let mut open = self.classes.open(class).clone();
            for flavor in flavors.iter().filter_map(|name| self.snapshot.named::<ResourceFlavor>(name)) {
                open &= &self.snapshot.nodes.selected(&flavor.spec.node_labels);
            }
            let (roomy, waiting) = (open.clone(), BinaryHeap::new());
            self.all.push(Lane { class, flavors, open, roomy, is_worth_trying: true, cursor: 0, waiting });
            self.all.len() - 1
        });
        self.all[lane].waiting.push(Reverse(turn));
    }

    /// After a pod has left a node.
    pub fn look_again(&mut self, node: NodeId, floor: &Floor) {
        effort::spend(2 * self.all.len());
        for lane in &mut self.all {
            let has_room = lane.open.contains(node) && floor.has_resources(lane.class, node);
            if has_room {
                lane.roomy.set(node, true);
            }
            lane.is_worth_trying |= has_room || self.classes.is_gated(lane.class);
        }
    }

    /// The next pod to get a node. A set stays in its lane for as long as it `waits`.
    pub fn next(&mut self, floor: &Floor, waits: impl Fn(Turn) -> bool) -> Option<(Turn, NodeId)> {
        while !effort::is_spent() {
            effort::spend(self.all.len());
            let heads = self.all.iter_mut().filter(|lane| lane.is_worth_trying);
            let heads = heads.filter_map(|lane| Some((lane.waiting.peek()?.0, lane)));
            let (turn, lane) = heads.min_by_key(|(turn, _)| *turn)?;
            if !waits(turn) {
                lane.waiting.pop();
            } else if let Some(node) = lane.find(floor) {
                // The pod may be one that others have to be near.
                self.all.iter_mut().for_each(|lane| lane.is_worth_trying |= self.classes.is_gated(lane.class));
                return Some((turn, node));
            }
        }
        None
    }
}

impl Lane<'_> {
    fn find(&mut self, floor: &Floor) -> Option<NodeId> {
        let mut first_shut = None;
        while let Some(node) = self.roomy.next_from(self.cursor).filter(|node| Some(*node) != first_shut) {
            effort::spend(10);
            self.cursor = node.index() + 1;
            if !floor.has_resources(self.class, node) {
                self.roomy.set(node, false);
            } else if floor.lets_in(self.class, node) {
                return Some(node);
            } else {
                first_shut.get_or_insert(node);
            }
        }
        self.is_worth_trying = false;
        None
    }
}
