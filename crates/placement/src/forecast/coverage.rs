//! Pod sets that run one pod on each node, and the nodes that they leave without a working one.

use berth_k8s::OS_LABEL;
use berth_model::{
    forecast::{Code, Filter, Finding, Nodes},
    words,
};
use itertools::Itertools;

use super::SetOutlook;
use crate::{filters::Case, pod_set::Coverage, snapshot::NodeSet};

const MOST_REASONS: usize = 5;

pub(super) fn gaps(case: &Case, set: &SetOutlook, coverage: Coverage) -> Option<Finding> {
    let nodes = case.nodes();
    let expected = match coverage {
        Coverage::AllNodes => case.among.clone(),
        Coverage::SelectedNodes => case.past(&set.refused, &[Filter::NodeAffinity]),
    };
    let landed: NodeSet = set.landing.iter().map(|(node, _)| *node).collect();
    let is_for_any = case.pod().spec.is_for_any_os();
    let failing = if is_for_any { nodes.with_label(&landed, OS_LABEL, "windows") } else { NodeSet::default() };
    let uncovered = &expected - &(&landed - &failing);
    if uncovered.is_empty() || set.verdict.blocks() {
        return None;
    }

    let refusals = set.refused.iter().map(|barrier| (&barrier.nodes, barrier.cause.to_string()));
    let causes =
        [(&failing, "runs Windows, where the pod is sent and cannot run".to_owned())].into_iter().chain(refusals);
    let mut unexplained = uncovered.clone();
    let groups = causes.chain([(&uncovered, "has no room left for it".to_owned())]).filter_map(|(refused, cause)| {
        let group = &unexplained & refused;
        unexplained -= &group;
        (!group.is_empty()).then(|| format!("{} ({cause})", words::list(nodes.names(&group), 4)))
    });
    let message = format!(
        "{} would have no working pod of {}: {}.",
        words::count(uncovered.len(), "node"),
        set.name,
        groups.take(MOST_REASONS).join("; ")
    );
    let (nodes, pod_set) = (Some(Nodes::Named(nodes.names(&uncovered))), Some(set.name.clone()));
    Some(Finding { nodes, pod_set, ..Code::NodesNotCovered.says(message) })
}
