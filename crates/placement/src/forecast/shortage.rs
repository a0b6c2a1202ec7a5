//! One sentence on why a pod set does not fit.

use berth_model::{forecast::Verdict, words};

use super::SetOutlook;
use crate::snapshot::Snapshot;

/// `at_best` is how many of the pods would fit if other workloads left.
pub(super) fn explain(set: &SetOutlook, at_best: u32, snapshot: &Snapshot) -> Option<String> {
    let SetOutlook { name, count, placed, .. } = set;
    Some(match set.verdict {
        Verdict::Waits => {
            format!("{} of {name} would wait: the nodes that suit it are full.", words::count(count - placed, "pod"))
        }
        Verdict::Unschedulable if at_best > 0 => {
            format!("Even on an empty cluster only {at_best} of the {count} pods of {name} would fit.")
        }
        Verdict::Unschedulable if snapshot.nodes.all().is_empty() => "The cluster has no nodes.".to_owned(),
        Verdict::Unschedulable => match set.refused.iter().max_by_key(|barrier| barrier.nodes.len()) {
            Some(widest) => format!("No node can take {name}. The most common reason: it {}.", widest.cause),
            None => format!("No node can take {name} beside the other pods."),
        },
        _ => return None,
    })
}
