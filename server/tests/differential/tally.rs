//! The scheduler's message for a probe, such as `0/3 nodes are available: 1 offered node-0, 2 Insufficient cpu.`

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::{forecast::PodSet, truth::OFFERED};

/// Words of a node's reason, and the filter that gives it. The first match counts.
pub const FILTERS: [(&str, &str); 16] = [
    ("were unschedulable", "NodeUnschedulable"),
    ("untolerated taint", "TaintToleration"),
    ("Pod's node affinity", "NodeAffinity"),
    ("free ports", "NodePorts"),
    ("Insufficient", "NodeResourcesFit"),
    ("Too many pods", "NodeResourcesFit"),
    ("no available disk", "VolumeRestrictions"),
    ("ReadWriteOncePod", "VolumeRestrictions"),
    ("max volume count", "NodeVolumeLimits"),
    ("PersistentVolume's node affinity", "VolumeBinding"),
    // The same, as 1.31 words it.
    ("volume node affinity conflict", "VolumeBinding"),
    ("persistent volumes to bind", "VolumeBinding"),
    ("non-existent pv", "VolumeBinding"),
    ("volume zone", "VolumeZone"),
    ("topology spread", "PodTopologySpread"),
    ("affinity rules", "InterPodAffinity"),
];
/// These may give one node several reasons. The others stop at the first.
const THOROUGH: [&str; 2] = ["NodeResourcesFit", "VolumeBinding"];
/// Words of a reason that is given before any node is looked at, and how the name of its filter starts.
const PREFILTERS: [(&str, &str); 3] =
    [("affinity terms conflict", "NodeAffinity"), ("persistentvolume", "Volume"), ("unbound immediate", "Volume")];
/// The reason for nodes that `matchFields` rules out before the filters run.
const NOT_NAMED: &str = "node(s) didn't satisfy plugin(s) [NodeAffinity]";

pub struct Tally {
    feasible: Vec<String>,
    /// A filter and a number of nodes, for each reason.
    reasons: Vec<(&'static str, usize)>,
    /// How many nodes no filter saw, and how the name of the plugin that ruled them out starts.
    unseen: (RangeInclusive<usize>, &'static str),
}

impl Tally {
    pub fn read(message: &str, nodes: usize, hides_unnamed: bool) -> Self {
        let hidden = if hides_unnamed { nodes } else { 0 };
        let mut tally = Self { feasible: Vec::new(), reasons: Vec::new(), unseen: (0..=hidden, "NodeAffinity") };
        let list = message.split_once("nodes are available: ").map_or(message, |(_, list)| list);
        for entry in list.trim_end_matches('.').split(", ") {
            let lookup = |table: &[(&str, &'static str)]| {
                let found = table.iter().find(|(words, _)| entry.contains(words));
                found.unwrap_or_else(|| panic!("an unknown reason: {message}")).1
            };
            match entry.split_once(' ').and_then(|(count, reason)| Some((count.parse().ok()?, reason))) {
                None => tally.unseen = (nodes..=nodes, lookup(&PREFILTERS)),
                Some((count, NOT_NAMED)) => tally.unseen = (count..=count, "NodeAffinity"),
                Some((count, reason)) => match reason.strip_prefix(OFFERED) {
                    Some(node) => tally.feasible.push(node.to_owned()),
                    None => tally.reasons.push((lookup(&FILTERS), count)),
                },
            }
        }
        tally
    }

    pub fn is_feasible(&self) -> bool {
        !self.feasible.is_empty()
    }

    pub fn filters(&self) -> impl Iterator<Item = &'static str> {
        self.reasons.iter().map(|&(filter, _)| filter).unique()
    }

    pub fn agrees_with(&self, pods: &PodSet) -> bool {
        let refusals = pods.refused.iter().flat_map(|it| it.nodes.iter().map(|node| (node, it.filter.as_str())));
        let filters = refusals.into_group_map();
        let (counts, plugin) = &self.unseen;
        let may_be_unseen = filters.keys().filter(|&node| filters[node].iter().any(|name| name.starts_with(plugin)));
        // The message does not say which nodes went unseen, so any choice of that many will do.
        let has_the_reasons = may_be_unseen.powerset().filter(|unseen| counts.contains(&unseen.len())).any(|unseen| {
            self.counts(&filters.iter().filter(|(node, _)| !unseen.contains(node)).map(|(_, all)| all[0]).collect_vec())
        });
        has_the_reasons && pods.feasible.iter().sorted().eq(self.feasible.iter().sorted())
    }

    /// Whether nodes with these first filters could add up to this tally.
    fn counts(&self, first_filters: &[&str]) -> bool {
        first_filters.iter().copied().chain(self.reasons.iter().map(|&(filter, _)| filter)).all(|filter| {
            let counts = self.reasons.iter().filter(|&&(name, _)| name == filter).map(|&(_, count)| count);
            let most = counts.clone().sum();
            let least = if THOROUGH.contains(&filter) { counts.max().unwrap_or(0) } else { most };
            (least..=most).contains(&first_filters.iter().filter(|&&first| first == filter).count())
        })
    }
}
