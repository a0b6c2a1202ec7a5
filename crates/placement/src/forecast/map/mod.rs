//! The nodes as a picture: in groups, and coloured by what is free or by a pod set's outlook.

mod facts;
mod grouping;
mod search;

use std::{cmp::Reverse, collections::HashMap};

use berth_model::{
    forecast::{Nearness, PoolAnswer, PoolOutcome, ScaleUp},
    node_map::{GrowingPool, Measure, Meters, NodeGroup, NodeMap, Run, SharedReason, Tile, TileState},
    paging,
};
use itertools::Itertools;

pub(super) use self::grouping::{Group, Grouping};
use super::SetOutlook;
use crate::{
    filters::Barrier,
    gauges::Gauges,
    snapshot::{NodeId, NodeSet, Snapshot},
};

const GROUPS_ON_A_PAGE: usize = 16;
/// A group of more nodes than this is told by its runs.
const MOST_TILES_OF_A_GROUP: usize = 60;
const MOST_TILES_OF_A_RUN: usize = 3;
/// Such a map is sent again on every keystroke.
const TILES_IN_A_FORM: usize = 120;

/// What decides the tiles' states.
#[derive(Clone, Copy)]
pub enum Paint<'a> {
    Free(Measure),
    Outlook(&'a SetOutlook, &'a [ScaleUp]),
    /// Where the set's pods may run, whatever room there is.
    Allowance(&'a SetOutlook),
}

/// Which part of the nodes a map shows. Pages count from 1.
#[derive(Clone, Copy)]
pub enum Window {
    /// A page of groups, which share this many tiles.
    Groups {
        page: usize,
        tiles: usize,
    },
    Nodes {
        page: usize,
        size: usize,
    },
}

/// Draws maps of one snapshot.
pub struct Chart<'a> {
    snapshot: &'a Snapshot,
    paint: Paint<'a>,
    gauges: Gauges<'a>,
    refused: &'a [Barrier],
    landing: HashMap<NodeId, u32>,
}

impl SetOutlook {
    /// By pool, and small enough to go beside a form.
    pub fn map(&self, snapshot: &Snapshot, scale_up: &[ScaleUp]) -> NodeMap {
        let window = Window::Groups { page: 1, tiles: TILES_IN_A_FORM };
        Chart::new(snapshot, Paint::Outlook(self, scale_up)).draw("", "", "", window)
    }
}

impl<'a> Chart<'a> {
    pub fn new(snapshot: &'a Snapshot, paint: Paint<'a>) -> Self {
        let (refused, landing) = match paint {
            Paint::Free(_) => Default::default(),
            Paint::Outlook(set, _) => (&set.refused[..], set.landing.iter().copied().collect()),
            Paint::Allowance(set) => (&set.refused[..], HashMap::new()),
        };
        Self { snapshot, paint, gauges: Gauges::of(snapshot), refused, landing }
    }

    /// Of the whole cluster.
    pub fn meters(&self) -> Meters {
        self.gauges.total(self.snapshot.nodes.all())
    }

    /// The nodes that match `find`, grouped `by` pool, zone or a label. `only` names one group, unless it is empty.
    pub fn draw(&self, by: &str, find: &str, only: &str, window: Window) -> NodeMap {
        let nodes = &*self.snapshot.nodes;
        let grouping = Grouping::by(by, nodes);
        let mut groups = grouping.split(nodes, &search::matching(find, nodes));
        groups.retain(|group| only.is_empty() || group.name() == only);
        groups.iter_mut().for_each(|group| group.members.sort_by_cached_key(|node| self.rank(*node)));
        let coloured_by = if let Paint::Free(measure) = self.paint { Some(measure) } else { None };
        if coloured_by.is_none() {
            groups.sort_by_key(|group| group.members.first().map(|node| self.rank(*node)));
        }
        let (total, page_size, groups) = match window {
            Window::Groups { page, tiles } => (groups.len(), GROUPS_ON_A_PAGE, self.groups(&groups, page, tiles)),
            Window::Nodes { page, size } => {
                let total = groups.iter().map(|group| group.members.len()).sum();
                (total, size, self.nodes(&groups, paging::skipped(page, size, total), size))
            }
        };
        NodeMap {
            grouped_by: grouping.key(nodes).map(str::to_owned),
            coloured_by,
            groups,
            total,
            page_size,
            reasons: self.refused.iter().map(|barrier| barrier.cause.to_string()).collect(),
            growing: self.growing(),
        }
    }

    fn groups(&self, all: &[Group], page: usize, tiles: usize) -> Vec<NodeGroup> {
        let shown = all.iter().skip(paging::skipped(page, GROUPS_ON_A_PAGE, all.len())).take(GROUPS_ON_A_PAGE);
        let wanted: usize = shown.clone().map(|group| group.members.len().min(MOST_TILES_OF_A_GROUP)).sum();
        let share = if wanted <= tiles { usize::MAX } else { tiles / shown.len() }.min(MOST_TILES_OF_A_GROUP);
        shown.map(|group| self.group(group, self.sample(&group.members, share).into_iter())).collect()
    }

    /// All of them if they are few enough, and otherwise some in each state.
    fn sample(&self, members: &[NodeId], most: usize) -> Vec<NodeId> {
        if members.len() <= most {
            return members.to_vec();
        }
        let runs = members.chunk_by(|a, b| self.state(*a) == self.state(*b)).collect_vec();
        let each = (most / runs.len()).clamp(1, MOST_TILES_OF_A_RUN);
        runs.into_iter().flat_map(|run| run.iter().copied().take(each)).collect()
    }

    fn nodes(&self, all: &[Group], skipped: usize, size: usize) -> Vec<NodeGroup> {
        let seats = all.iter().flat_map(|group| group.members.iter().map(move |node| (group, *node)));
        let page = seats.skip(skipped).take(size).collect_vec();
        let by_group = page.chunk_by(|(a, _), (b, _)| a.value == b.value);
        by_group.filter_map(|seats| Some(self.group(seats.first()?.0, seats.iter().map(|(_, node)| *node)))).collect()
    }

    fn group(&self, group: &Group, shown: impl Iterator<Item = NodeId>) -> NodeGroup {
        let members: NodeSet = group.members.iter().copied().collect();
        let states = group.members.iter().map(|node| self.state(*node));
        let reasons = self.refused.iter().enumerate();
        let reasons =
            reasons.map(|(reason, barrier)| SharedReason { reason, nodes: (&barrier.nodes & &members).len() });
        NodeGroup {
            name: group.name().to_owned(),
            selector: group.selector(&self.snapshot.nodes),
            nodes: group.members.len(),
            meters: self.gauges.total(&members),
            accelerators: self.gauges.stock.among(&members),
            runs: states.dedup_with_count().map(|(nodes, state)| Run { state, nodes }).collect(),
            tiles: shown.map(|node| self.tile(node)).collect(),
            reasons: reasons.filter(|shared| shared.nodes > 0).collect(),
            nearness: group.members.first().map_or(Nearness::Elsewhere, |best| self.nearness(*best)),
        }
    }

    fn tile(&self, node: NodeId) -> Tile {
        Tile {
            node: self.snapshot.nodes.name(node).to_string(),
            state: self.state(node),
            pods: self.pods(node),
            meters: self.gauges.on(node),
            reasons: self.refused.iter().positions(|barrier| barrier.nodes.contains(node)).collect(),
        }
    }

    fn pods(&self, node: NodeId) -> u32 {
        self.landing.get(&node).copied().unwrap_or_default()
    }

    fn state(&self, node: NodeId) -> TileState {
        match self.paint {
            Paint::Free(measure) => self.gauges.state(measure, node),
            Paint::Outlook(..) if self.landing.contains_key(&node) => TileState::Lands,
            Paint::Outlook(set, _) if set.feasible.contains(node) => TileState::Feasible,
            Paint::Outlook(set, _) if set.busy.contains(node) => TileState::Busy,
            Paint::Allowance(set) if set.feasible.contains(node) || set.busy.contains(node) => TileState::Allowed,
            Paint::Outlook(..) | Paint::Allowance(_) => TileState::Refused,
        }
    }

    fn nearness(&self, node: NodeId) -> Nearness {
        let against = self.refused.iter().filter(|barrier| barrier.nodes.contains(node));
        against.map(|barrier| barrier.cause.filter().nearness()).max().unwrap_or(Nearness::Selected)
    }

    /// Best first: the more pods land on a node the better.
    fn rank(&self, node: NodeId) -> (TileState, Reverse<u32>, Nearness) {
        (self.state(node), Reverse(self.pods(node)), self.nearness(node))
    }

    fn growing(&self) -> Vec<GrowingPool> {
        let Paint::Outlook(set, scale_up) = self.paint else { return Vec::new() };
        let growing = |answer: &PoolAnswer| {
            let added = scale_up.iter().filter(|new| answer.outcome == PoolOutcome::Grows && new.pool == answer.pool);
            GrowingPool { answer: answer.clone(), new_nodes: added.map(|new| new.nodes).sum() }
        };
        set.pools.iter().map(growing).collect()
    }
}
